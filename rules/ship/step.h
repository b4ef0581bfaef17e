/* The ship game's rules: a pure fixed-step function over a world that can be copied. The viewer, the
 * autopilot and replays all run it. Distances are in widths of the field. */
#ifndef WB_RULES_SHIP_STEP_H
#define WB_RULES_SHIP_STEP_H

#include "rules/ship/world.h"

/* Advances one step, and replaces `events` with that step's. */
void wb_world_step(wb_world *world, wb_input input, wb_world_events *events);

#endif
