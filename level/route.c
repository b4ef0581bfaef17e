#include "level/route.h"

#include "base/numbers.h"
#include "level/path.h"

/* Contact is looked for at least this often while an object is close. */
#define FINEST_STEP_SECONDS 5e-4
#define TOLERANCE 1e-6

double wb_route_x(wb_route route, double time) {
    if (!route.count)
        return 0.5;
    size_t next = WB_FIRST_FROM(route.points, route.count, time, time);
    if (!next || next == route.count)
        return route.points[WB_MAX(next, 1) - 1].x;
    const wb_waypoint *pair = route.points + next - 1;
    return wb_mix(pair[0].x, pair[1].x, wb_smoothstep((time - pair[0].time) / (pair[1].time - pair[0].time)));
}

wb_interval wb_route_sweep(wb_route route, double start, double end) {
    double first = wb_route_x(route, start), last = wb_route_x(route, end);
    wb_interval sweep = {fmin(first, last), fmax(first, last)};
    for (size_t i = WB_FIRST_FROM(route.points, route.count, time, start);
         i < route.count && route.points[i].time < end; i++)
        sweep = (wb_interval){fmin(sweep.low, route.points[i].x), fmax(sweep.high, route.points[i].x)};
    return sweep;
}

double wb_ship_reach(const wb_ship *ship, double seconds) {
    return fmin(ship->max_speed * seconds / 1.5, ship->acceleration * seconds * seconds / 6);
}

/* Conservative advancement: each step is as long as the gap allows if both close it at their top speeds. */
bool wb_route_touches(wb_route route, const wb_ship *ship, const wb_spawn *spawn, double *when) {
    double reach = ship->radius + spawn->prototype->radius, speed = wb_spawn_top_speed(spawn) + TOLERANCE;
    for (double time = spawn->appear; time <= spawn->leave;) {
        wb_point point = wb_spawn_position(spawn, time);
        double step = (fabs(point.y) - reach) / speed;
        if (step < 10 * FINEST_STEP_SECONDS) {
            wb_interval sweep = wb_route_sweep(route, time - WB_TIMING_SLACK, time + WB_TIMING_SLACK);
            double across = point.x - wb_clamp(point.x, sweep.low, sweep.high);
            double gap = sqrt(across * across + point.y * point.y) - reach;
            if (gap < -TOLERANCE) {
                *when = time;
                return true;
            }
            step = fmax(step, gap / (speed + ship->max_speed));
        }
        double next = time + fmax(step, FINEST_STEP_SECONDS);
        time = time < spawn->time ? fmin(next, spawn->time)
                                  : next; /* however fast it is, the crossing is seen */
    }
    return false;
}

bool wb_route_meets(wb_route route, const wb_ship *ship, const wb_spawn *spawn) {
    return fabs(wb_route_x(route, spawn->time) - spawn->x) <= ship->radius + spawn->prototype->radius;
}
