/* The search for the route. */
#ifndef WB_GENERATOR_GAMES_SHIP_SEARCH_H
#define WB_GENERATOR_GAMES_SHIP_SEARCH_H

#include "generator/games/ship/plan.h"

/* Fills the plan's route with the one that spoils the fewest spawns, fixed ones above all. The candidates
 * must be in order of time. A thorough search is slower and finds its way through tighter places. */
void wb_search_route(wb_ship_plan *plan, bool thorough);

/* The same for the part of the route between two of its resting places. The rest stays as it is, and so does
 * that part if the search finds no way. */
void wb_search_route_between(wb_ship_plan *plan, wb_waypoint entry, wb_waypoint exit, bool thorough);

/* The first place at or after a time at which the ship on the route is at rest, and the last at or before
 * one. */
wb_waypoint wb_rest_after(const wb_ship_plan *plan, double time);
wb_waypoint wb_rest_before(const wb_ship_plan *plan, double time);

#endif
