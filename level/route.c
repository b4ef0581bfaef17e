#include "level/route.h"

#define MIDDLE_OF_FIELD 0.5

double wb_route_x(wb_route route, double time) {
    if (!route.count)
        return MIDDLE_OF_FIELD;
    if (route.period > 0)
        time -= route.period * floor(time / route.period);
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
static wb_interval sweep_once(wb_route route, double start, double end) {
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

wb_interval wb_route_sweep(wb_route route, double start, double end) {
    double period = route.period;
    if (period == 0)
        return sweep_once(route, start, end);
    route.period = 0;
    double lap_start = period * floor(start / period);
    wb_interval sweep = sweep_once(route, start - lap_start, end - lap_start);
    if (end - lap_start <= period)
        return sweep;
    wb_interval next_lap = sweep_once(route, 0, end - lap_start - period);
    return (wb_interval){fmin(sweep.low, next_lap.low), fmax(sweep.high, next_lap.high)};
}
