/* The spawns and cues that a designer or a script placed. */
#ifndef WB_GENERATOR_PLACED_H
#define WB_GENERATOR_PLACED_H

#include "generator/games/game.h"

/* Hands each spawn to the game, reserves its moment, and puts the cues into the plan's level. */
bool wb_place_spawns_and_cues(wb_plan *plan, const wb_game *game, void *state, wb_error *error);

#endif
