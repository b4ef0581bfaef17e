/* The spawns that a designer or a script placed. */
#ifndef WB_GENERATOR_GAMES_SHIP_PLACED_H
#define WB_GENERATOR_GAMES_SHIP_PLACED_H

#include "generator/games/game.h"
#include "generator/games/ship/plan.h"

/* Returns whether it is in play. */
bool wb_add_placed_spawn(wb_ship_plan *plan, const wb_placement *placement);

#endif
