/* The spawns that a designer or a script placed. */
#ifndef WB_GENERATOR_PLACED_H
#define WB_GENERATOR_PLACED_H

#include "generator/games/game.h"

/* A spawn must appear before its time, and nothing appears before the track starts. */
#define WB_EARLIEST_SECONDS 0.05

/* Hands the game those that are composed with the rules, and reserves their moments. */
bool wb_place_spawns(wb_plan *plan, const wb_game *game, void *state, wb_error *error);

/* Hands the game those of a lock, or the edits. */
bool wb_place_patch(wb_plan *plan, const wb_patch *patch, const wb_game *game, void *state, wb_error *error);

#endif
