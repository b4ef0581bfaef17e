/* A reroll: a passage is composed again, and joined to the level so that no spawn outside it changes. The
 * route stays as it was until just inside each edge, so neighbouring passages can be rerolled in any order.
 */
#ifndef WB_GENERATOR_GAMES_SHIP_REROLL_H
#define WB_GENERATOR_GAMES_SHIP_REROLL_H

#include "generator/games/ship/plan.h"

void wb_begin_reroll(wb_ship_plan *plan, wb_interval span);
void wb_settle_reroll(wb_ship_plan *plan, wb_interval span);

#endif
