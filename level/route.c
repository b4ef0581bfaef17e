#include "level/route.h"

#define MIDDLE_OF_FIELD 0.5

double wb_route_x(wb_route route, double time) {
    if (!route.count)
        return MIDDLE_OF_FIELD;
    size_t next = WB_FIRST_FROM(route.points, route.count, time, time);
    if (next == 0)
        return route.points[0].x;
    const wb_waypoint *before = &route.points[next - 1];
    if (next == route.count)
        return before->x;
    const wb_waypoint *after = &route.points[next];
    return wb_mix(before->x, after->x, wb_smoothstep((time - before->time) / (after->time - before->time)));
}

/* The ship moves one way between two waypoints, so its extremes are at waypoints or at the two times. */
wb_interval wb_route_sweep(wb_route route, double start, double end) {
    double first = wb_route_x(route, start);
    double last = wb_route_x(route, end);
    wb_interval sweep = {fmin(first, last), fmax(first, last)};
    size_t index = WB_FIRST_FROM(route.points, route.count, time, start);
    for (; index < route.count && route.points[index].time < end; index++) {
        sweep.low = fmin(sweep.low, route.points[index].x);
        sweep.high = fmax(sweep.high, route.points[index].x);
    }
    return sweep;
}
