/* Bursts: rings, fans, spirals and aimed shots, which an enemy fires at a moment and which then fly as they
 * will. */
#ifndef WB_GENERATOR_GAMES_SHIP_BURSTS_H
#define WB_GENERATOR_GAMES_SHIP_BURSTS_H

#include "generator/games/ship/plan.h"

/* Adds the shots of the plan's bursts, but for those that would touch the route. The route must be known, and
 * the candidates in order of time, as they stay. */
void wb_fire_bursts(wb_ship_plan *plan);

#endif
