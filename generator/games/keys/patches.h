/* Taking out of a chart what a reroll, a lock or the edits replace. */
#ifndef WB_GENERATOR_GAMES_KEYS_PATCHES_H
#define WB_GENERATOR_GAMES_KEYS_PATCHES_H

#include "generator/games/keys/plan.h"

void wb_begin_keys_patch(wb_keys_plan *plan, const wb_patch *patch);

#endif
