/* The search for the route. */
#ifndef WB_GENERATOR_ROUTE_SEARCH_H
#define WB_GENERATOR_ROUTE_SEARCH_H

#include "generator/plan.h"

/* Waypoints lie on this many steps across the field. */
#define WB_LANE_STEPS 50.0

/* Fills the plan's route with the one that spoils the fewest spawns, fixed ones above all. A thorough
 * search is slower and finds its way through tighter places. */
void wb_search_route(wb_plan *plan, bool thorough);

#endif
