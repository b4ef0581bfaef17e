/* The search for the route. */
#ifndef WB_GENERATOR_GAMES_SHIP_SEARCH_H
#define WB_GENERATOR_GAMES_SHIP_SEARCH_H

#include "generator/games/ship/plan.h"

/* Fills the plan's route with the one that spoils the fewest spawns, fixed ones above all. The candidates
 * must be in order of time. A thorough search is slower and finds its way through tighter places. */
void wb_search_route(wb_ship_plan *plan, bool thorough);

#endif
