#include "rules/ship/contact.h"

#include "level/path.h"

/* Smoothstep's greatest speed and acceleration, for a move of 1 in 1 second. */
#define SMOOTHSTEP_TOP_SPEED 1.5
#define SMOOTHSTEP_TOP_ACCELERATION 6

/* Contact is looked for at least this often while an object is close: an eighth of a step of the rules. */
#define FINEST_STEP_SECONDS 5e-4
/* Further than this from the ship's line, an object is stepped on without asking where the ship is. */
#define CLOSE_SECONDS (10 * FINEST_STEP_SECONDS)
#define TOLERANCE 1e-6

double wb_ship_reach(const wb_ship *ship, double seconds) {
    double by_speed = ship->max_speed * seconds / SMOOTHSTEP_TOP_SPEED;
    double by_acceleration = ship->acceleration * seconds * seconds / SMOOTHSTEP_TOP_ACCELERATION;
    return fmin(by_speed, by_acceleration);
}

/* Conservative advancement: each step is as long as the gap allows if both close it at their top speeds. */
bool wb_route_touches(wb_route route, const wb_ship *ship, const wb_spawn *spawn, double *when) {
    double reach = ship->radius + spawn->prototype->radius;
    double speed = wb_spawn_top_speed(spawn) + TOLERANCE;
    double time = spawn->appear;
    while (time <= spawn->leave) {
        wb_point point = wb_spawn_position(spawn, time);
        double step = (fabs(point.y) - reach) / speed;
        if (step < CLOSE_SECONDS) {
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
        /* However fast it is, the crossing itself is looked at. */
        time = time < spawn->time ? fmin(next, spawn->time) : next;
    }
    return false;
}

bool wb_route_meets(wb_route route, const wb_ship *ship, const wb_spawn *spawn) {
    return fabs(wb_route_x(route, spawn->time) - spawn->x) <= ship->radius + spawn->prototype->radius;
}
