/* Finds the route and makes the spawns agree with it. Generated ones are moved or dropped; a fixed one
 * that leaves no way through is an error that names it. */
#ifndef WB_GENERATOR_GAMES_SHIP_SETTLE_H
#define WB_GENERATOR_GAMES_SHIP_SETTLE_H

#include "generator/games/ship/plan.h"

/* Leaves the candidates that stay, in order of time. */
bool wb_settle(wb_ship_plan *plan, wb_error *error);

/* The steps of that which the patches take again. The candidates must be in order of time. */

/* Moves or drops each candidate that is neither fixed nor settled, until it agrees with the route. */
void wb_agree_with_route(wb_ship_plan *plan);
/* Whether the level can be fair with this route, given the spawns that cannot be moved. If the plan takes
 * a refusal, that gets the reason and this does not fail. */
bool wb_check_fixed_spawns(const wb_ship_plan *plan, wb_error *error);
void wb_warn_of_missed_pickups(const wb_ship_plan *plan);

#endif
