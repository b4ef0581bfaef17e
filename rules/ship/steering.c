#include "rules/ship/steering.h"

#include "base/numbers.h"

/* The shares of the ship's acceleration that each plans to brake with. A little in reserve keeps the ship
 * from overshooting, and the autopilot needs more in reserve, because the route accelerates too. */
#define STEER_TO_BRAKING_SHARE 0.9
#define AUTOPILOT_BRAKING_SHARE 0.5

/* The velocity from which the ship can just stop after `distance`, which has a sign. It is the usual
 * sqrt(2 a d), corrected for braking in whole steps, and never so fast that one step would overshoot. */
static double approach_velocity(const wb_ship *ship, double distance, double braking_share) {
    double braking = braking_share * ship->acceleration;
    double half_step_change = braking * WB_STEP_SECONDS / 2;
    double speed =
        sqrt(half_step_change * half_step_change + 2 * braking * fabs(distance)) - half_step_change;
    return copysign(fmin(speed, fabs(distance) / WB_STEP_SECONDS), distance);
}

static wb_input input_for_velocity(const wb_ship *ship, double velocity) {
    double share = wb_clamp(velocity / ship->max_speed, -1, 1);
    return (wb_input){.steer = (int16_t)round(share * WB_FULL_STEER)};
}

wb_input wb_steer_to(const wb_world *world, double x) {
    const wb_ship *ship = &world->level->info.ship;
    double distance = wb_clamp(x, 0, 1) - world->x;
    return input_for_velocity(ship, approach_velocity(ship, distance, STEER_TO_BRAKING_SHARE));
}

wb_input wb_autopilot(const wb_world *world) {
    const wb_level *level = world->level;
    const wb_ship *ship = &level->info.ship;
    double time = wb_world_time(world);
    double route_x = wb_level_route(level, time);
    double route_velocity = (wb_level_route(level, time + WB_STEP_SECONDS) - route_x) / WB_STEP_SECONDS;
    double correction = approach_velocity(ship, route_x - world->x, AUTOPILOT_BRAKING_SHARE);
    return input_for_velocity(ship, route_velocity + correction);
}
