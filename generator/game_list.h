/* The games that this build makes levels for. */
#ifndef WB_GENERATOR_GAME_LIST_H
#define WB_GENERATOR_GAME_LIST_H

#include "generator/games/game.h"

/* Ends with NULL. */
extern const wb_game *const wb_games[];

/* Returns NULL if there is no such game. */
const wb_game *wb_find_game(const char *name);

/* The one that a flattened recipe names. Returns NULL on failure. */
const wb_game *wb_game_of_recipe(json_t *flat, wb_error *error);

const wb_game *wb_game_of_level(const wb_level *level);

/* The caller frees the report, which points into the level. */
wb_report wb_make_report(const wb_level *level);

#endif
