/* Edits: the one place where a designer's action becomes a change to their recipe. Each is written as seconds
 * of the track, so it stays on its sound whatever becomes of the grid. docs/editing.md lists the actions. */
#ifndef WB_GENERATOR_EDIT_EDIT_H
#define WB_GENERATOR_EDIT_EDIT_H

#include "generator/games/game.h"

typedef struct {
    const wb_game *game;
    json_t *own;      /* the designer's recipe, which is changed; after a failure, throw it away */
    json_t *flat;     /* the same flattened, as it was before */
    json_t *new_base; /* for "switch": the recipe to switch to, flattened */
    int difficulty;   /* at which spawns are edited */
    wb_grid grid;
    double duration;
    bool loops;
    bool has_loose_script; /* `flat` names a script that no recipe does, as when a flag gives it */

    /* The host's way to make a level from a flattened recipe. Returns NULL on failure. */
    wb_level *(*make_level)(const void *context, json_t *flat, int difficulty, wb_error *error);
    const void *context;

    /* Results, which the caller frees. */
    wb_texts notes;      /* for the designer */
    wb_texts placed_ids; /* of the spawns that were changed or added, in the order in which they were given */
    bool breaks_script;  /* the loose script does not run with the recipe that was switched to */
} wb_editor;

/* In the order of the names. */
typedef enum {
    WB_EDIT_DELETE,
    WB_EDIT_CHANGE,
    WB_EDIT_ADD,
    WB_EDIT_FORGET,
    WB_EDIT_LOCK,
    WB_EDIT_UNLOCK,
    WB_EDIT_REROLL,
    WB_EDIT_RESTORE,
    WB_EDIT_SWITCH
} wb_edit_action;

/* What the command and the route that only lock call a lock. If that is taken, it is named after its time. */
#define WB_USUAL_LOCK_NAME "locked"

/* Ends with NULL. */
extern const char *const wb_edit_action_names[];

/* `edit` is an object with an "action". */
bool wb_apply_edit(wb_editor *editor, json_t *edit, wb_error *error);

/* After an edit that placed spawns: whether a level can still be made. */
bool wb_check_placed_spawns(const wb_editor *editor, wb_error *error);

/* The recipe that the edit switches to, or NULL. */
const char *wb_edit_switches_to(const json_t *edit);

#endif
