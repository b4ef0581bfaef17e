/* What the actions of edit.h share. Each action reports its mistakes to the edit's reader. */
#ifndef WB_GENERATOR_EDIT_ACTIONS_H
#define WB_GENERATOR_EDIT_ACTIONS_H

#include "generator/edit/edit.h"

typedef void wb_action(wb_editor *editor, const wb_json *edit);

wb_action wb_delete_spawns;
wb_action wb_change_spawns;
wb_action wb_add_spawns;
wb_action wb_forget_edits;
wb_action wb_lock_passage;
wb_action wb_unlock_passage;
wb_action wb_reroll_passage;
wb_action wb_restore_passage;
wb_action wb_switch_recipe;

bool wb_is_lock(const json_t *region);
/* A region with nothing but a seed is a reroll, whoever wrote it. */
bool wb_is_reroll(const json_t *region);

/* The level of a flattened recipe without its edits to single spawns: what those edits are laid over. Returns
 * NULL on failure. */
wb_level *wb_unedited_level(const wb_editor *editor, const json_t *flat, int difficulty,
                            wb_json_reader *reader);

/* A time of the edit, in seconds and rounded as a spawn's is. It is warned of if it looks like a clock time.
 */
double wb_edit_seconds(wb_editor *editor, const wb_json *owner, const char *key, double fallback);
/* The edit's "from" and "to". Each that is absent is an end of the track. */
wb_interval wb_edit_span(wb_editor *editor, const wb_json *edit);

/* A member that is a list or an object, made if it is not there. */
json_t *wb_list_member(json_t *owner, const char *key);
json_t *wb_object_member(json_t *owner, const char *key);
/* Removes a member that is an empty list or object, so that an edit which is undone leaves no trace. */
void wb_drop_if_empty(json_t *owner, const char *key);

/* The members, besides "at", of a placed spawn that gives this one again. The caller releases it. */
json_t *wb_spawn_as_placed(const wb_game *game, const wb_level *level, const wb_spawn *spawn);

#endif
