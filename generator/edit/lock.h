/* Locking: a passage's spawns are written into the recipe, so that nothing regenerates them. */
#ifndef WB_GENERATOR_EDIT_LOCK_H
#define WB_GENERATOR_EDIT_LOCK_H

#include "generator/games/game.h"

typedef struct {
    const char *name;
    wb_when from, to;
} wb_lock;

/* Adds a locked region to the designer's own recipe, given the levels that it makes at each difficulty. */
bool wb_lock_region(json_t *recipe, const wb_lock *lock, const wb_game *game,
                    wb_level *const levels[WB_DIFFICULTIES], wb_error *error);

#endif
