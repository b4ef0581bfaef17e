/* Whether there is room for a spawn, once the route is known. */
#ifndef WB_GENERATOR_GAMES_SHIP_ROOM_H
#define WB_GENERATOR_GAMES_SHIP_ROOM_H

#include "generator/games/ship/plan.h"

/* Whether it stands at least `gap` from wherever it would touch a ship on the route. */
bool wb_clears_route(const wb_ship_plan *plan, const wb_spawn *spawn, double gap);

/* Whether it would sit on an object that has the better claim: one that is fixed, or was proposed earlier.
 * Only the first `count` candidates are looked at, and they must be in order of time. */
bool wb_overlaps_another(const wb_ship_plan *plan, size_t count, const wb_candidate *candidate);

#endif
