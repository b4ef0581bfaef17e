/* The ship's homing missiles, and what they do to enemies. These are parts of wb_world_step. */
#ifndef WB_RULES_SHIP_MISSILES_H
#define WB_RULES_SHIP_MISSILES_H

#include "rules/ship/world.h"

/* Flies every missile for one step, and launches another if `fire` is set and the ship has reloaded. */
void wb_step_missiles(wb_world *world, bool fire, wb_world_events *events);

/* Springs damaged enemies back toward their paths, and forgets those that have gone. */
void wb_step_knock_back(wb_world *world);

#endif
