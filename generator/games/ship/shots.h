/* Shots: hazards that an enemy fires, so that destroying the enemy early spares the player them. */
#ifndef WB_GENERATOR_GAMES_SHIP_SHOTS_H
#define WB_GENERATOR_GAMES_SHIP_SHOTS_H

#include "generator/games/ship/plan.h"

/* Gives each shot a parent where one is in place. One that finds none comes from the far end like any hazard.
 * The candidates must be in order of time. */
void wb_aim_shots(wb_ship_plan *plan);

#endif
