/* The settled candidates become the level's spawns. */
#ifndef WB_GENERATOR_GAMES_SHIP_FILL_H
#define WB_GENERATOR_GAMES_SHIP_FILL_H

#include "generator/games/ship/plan.h"

/* Gives the plan's level its ship, spawns, paths and route. */
void wb_fill_ship_level(wb_ship_plan *plan);

#endif
