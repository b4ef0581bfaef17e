/* Inputs that steer the ship to a place: for the mouse, and for the autopilot. Neither fires. */
#ifndef WB_RULES_SHIP_STEERING_H
#define WB_RULES_SHIP_STEERING_H

#include "rules/ship/world.h"

/* The input that brings the ship to `x` as fast as it can stop there. */
wb_input wb_steer_to(const wb_world *world, double x);
/* The input that flies the level's route. */
wb_input wb_autopilot(const wb_world *world);

#endif
