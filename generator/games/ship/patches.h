/* Rerolls, locks and edits, laid over a level that has been settled. generator/games/game.h says when each is
 * called. */
#ifndef WB_GENERATOR_GAMES_SHIP_PATCHES_H
#define WB_GENERATOR_GAMES_SHIP_PATCHES_H

#include "generator/games/ship/plan.h"

void wb_begin_ship_patch(wb_ship_plan *plan, const wb_patch *patch);
bool wb_settle_ship_patch(wb_ship_plan *plan, const wb_patch *patch, wb_error *error);

#endif
