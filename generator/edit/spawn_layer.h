/* Where edits to single spawns are kept: in one difficulty's layer of the designer's recipe, as "deleted"
 * sounds and as placed "spawns". A move is one of each. Nothing else is touched, not even a lock that holds
 * the spawn, so any of them can be forgotten. */
#ifndef WB_GENERATOR_EDIT_SPAWN_LAYER_H
#define WB_GENERATOR_EDIT_SPAWN_LAYER_H

#include "generator/edit/actions.h"

#define WB_EDIT_ID_PREFIX "edit-"

typedef struct {
    wb_editor *editor;
    wb_json_reader *reader;
    json_t *layer;    /* the difficulty's, in the designer's own recipe */
    wb_level *level;  /* unedited; made when it is first needed */
    long last_number; /* in an id that an edit has given */
} wb_spawn_editor;

/* What an id stands for. The id of a spawn that has been moved stands for what it became, so that an edit
 * which is sent twice doubles nothing. */
typedef struct {
    json_t *placed;        /* one of the layer's own spawns, or NULL */
    const wb_spawn *spawn; /* one of the unedited level's, or NULL */
    json_t *deletion;      /* of that, or NULL */
} wb_edit_target;

/* For a message that names its spawn, and so needs no place in the edit's JSON. */
#define wb_refuse_edit(self, ...) wb_json_fail(&(wb_json){.reader = (self)->reader}, __VA_ARGS__)

wb_spawn_editor wb_begin_spawn_edit(wb_editor *editor, const wb_json *edit);
void wb_end_spawn_edit(wb_spawn_editor *self);
const char *wb_text_member(const json_t *object, const char *key);
double wb_item_seconds(const wb_spawn_editor *self, json_t *item);
/* The first item of one of the layer's lists that has this text under `key`, or NULL. */
json_t *wb_find_item(const wb_spawn_editor *self, const char *list, const char *key, const char *text);
void wb_remove_item(const wb_spawn_editor *self, const char *list, const json_t *item);
json_t *wb_add_deletion(const wb_spawn_editor *self, const wb_spawn *spawn);
/* The layer's deletion that was made of this very spawn, or NULL. */
json_t *wb_find_deletion(const wb_spawn_editor *self, const wb_spawn *spawn);
wb_edit_target wb_find_target(wb_spawn_editor *self, const wb_json *id_json);
/* By a deletion of its own, or with its enemy. */
bool wb_is_deleted(const wb_spawn_editor *self, wb_edit_target target);
/* Removes one of the layer's own spawns, and the shots that it fires. What they were moved from stays
 * deleted, or comes back. */
void wb_remove_placed(const wb_spawn_editor *self, json_t *placed, bool puts_back);
size_t wb_count_edit_items(const wb_json *list);

/* The highest number in any edit's id, anywhere in a value. */
long wb_last_edit_number(const json_t *json);
/* The first release marked such a spawn by its id alone. */
bool wb_is_placed_by_edit(const json_t *spawn);
/* The key under which "difficulties" has a difficulty, which the designer may have written in any case. */
const char *wb_layer_key(json_t *layers, int difficulty);

#endif
