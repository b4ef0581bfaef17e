/* Finds the route and makes the spawns agree with it. Generated ones are moved or dropped; a fixed one
 * that leaves no way through is an error that names it. */
#ifndef WB_GENERATOR_GAMES_SHIP_SETTLE_H
#define WB_GENERATOR_GAMES_SHIP_SETTLE_H

#include "generator/games/ship/plan.h"

/* Leaves the candidates that stay, in order of time. */
bool wb_settle(wb_ship_plan *plan, wb_error *error);

#endif
