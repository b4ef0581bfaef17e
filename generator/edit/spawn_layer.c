#include "generator/edit/spawn_layer.h"

#include "generator/recipe/deletion.h"

/* Far more than anyone selects at once. It bounds the work, which grows with its square. */
enum { MOST_AT_ONCE = 5000 };

const char *wb_text_member(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

long wb_last_edit_number(const json_t *json) {
    const char *text = json_string_value(json);
    if (text)
        return strncmp(text, WB_EDIT_ID_PREFIX, strlen(WB_EDIT_ID_PREFIX)) == 0
                   ? strtol(text + strlen(WB_EDIT_ID_PREFIX), NULL, 10) % INT32_MAX
                   : 0;
    long last = 0;
    size_t index;
    const char *key;
    json_t *inner;
    json_array_foreach (json, index, inner) {
        long number = wb_last_edit_number(inner);
        last = WB_MAX(last, number);
    }
    json_object_foreach ((json_t *)json, key, inner) {
        long number = wb_last_edit_number(inner);
        last = WB_MAX(last, number);
    }
    return last;
}

bool wb_is_placed_by_edit(const json_t *spawn) {
    bool has_edit_id =
        strncmp(wb_text_member(spawn, "id"), WB_EDIT_ID_PREFIX, strlen(WB_EDIT_ID_PREFIX)) == 0;
    return has_edit_id || json_is_true(json_object_get(spawn, "edit"));
}

const char *wb_layer_key(json_t *layers, int difficulty) {
    const char *key;
    json_t *layer;
    json_object_foreach (layers, key, layer)
        if (wb_name_index(key, wb_difficulty_names) == difficulty)
            return key;
    return wb_difficulty_names[difficulty];
}

wb_spawn_editor wb_begin_spawn_edit(wb_editor *editor, const wb_json *edit) {
    json_t *layers = wb_object_member(editor->own, "difficulties");
    const char *name = wb_layer_key(layers, editor->difficulty);
    return (wb_spawn_editor){.editor = editor,
                             .reader = edit->reader,
                             .layer = wb_object_member(layers, name),
                             .last_number = wb_last_edit_number(editor->flat)};
}

void wb_end_spawn_edit(wb_spawn_editor *self) {
    wb_level_free(self->level);
    wb_drop_if_empty(self->layer, "spawns");
    wb_drop_if_empty(self->layer, "deleted");
    json_t *layers = json_object_get(self->editor->own, "difficulties");
    wb_drop_if_empty(layers, wb_difficulty_names[self->editor->difficulty]);
    wb_drop_if_empty(self->editor->own, "difficulties");
}

static const wb_level *level_of(wb_spawn_editor *self) {
    if (!self->level)
        self->level =
            wb_unedited_level(self->editor, self->editor->flat, self->editor->difficulty, self->reader);
    return self->level;
}

double wb_item_seconds(const wb_spawn_editor *self, json_t *item) {
    wb_error ignored;
    wb_json root = wb_json_root(item, &(wb_json_reader){.error = &ignored});
    wb_origin track = wb_track_origin(&self->editor->grid);
    return wb_round_spawn(wb_when_seconds(wb_read_when(&root, "at"), &track));
}

json_t *wb_find_item(const wb_spawn_editor *self, const char *list, const char *key, const char *text) {
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(self->layer, list), index, item)
        if (*text && !strcmp(wb_text_member(item, key), text))
            return item;
    return NULL;
}

void wb_remove_item(const wb_spawn_editor *self, const char *list, const json_t *item) {
    json_t *items = json_object_get(self->layer, list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (json_array_get(items, i) == item)
            json_array_remove(items, i);
}

static json_t *mark_of(const wb_spawn *spawn) {
    return wb_json_pack("{sf sf ss}", "at", spawn->time, "x", wb_round_spawn(spawn->x), "role",
                        wb_role_names[spawn->prototype->role]);
}

static bool is_placed_by_hand(const wb_level *level, const wb_spawn *spawn) {
    const wb_spawn_detail *detail = &level->spawn_details[spawn->index];
    return detail->placed && !detail->locked;
}

json_t *wb_add_deletion(const wb_spawn_editor *self, const wb_spawn *spawn) {
    const wb_level *level = self->level;
    json_t *deletion = mark_of(spawn);
    json_t *neighbours = wb_list_member(deletion, "except");
    for (size_t i = 0; i < level->spawn_count && json_array_size(neighbours) < WB_MOST_NEIGHBOURS; i++) {
        const wb_spawn *other = &level->spawns[i];
        bool is_alike = other->crosses == spawn->crosses &&
                        is_placed_by_hand(level, other) == is_placed_by_hand(level, spawn);
        /* A little further, since a new grid may bring them closer. */
        if (other != spawn && is_alike &&
            fabs(other->time - spawn->time) <= wb_deletion_reach(spawn->crosses) + WB_SAME_MOMENT)
            json_array_append_new(neighbours, mark_of(other));
    }
    wb_drop_if_empty(deletion, "except");
    if (wb_level_is_for(level, WB_KEYS_GAME))
        json_object_set_new(deletion, "lane", json_integer(spawn->lane));
    if (!spawn->crosses)
        json_object_set_new(deletion, "crosses", json_false());
    if (is_placed_by_hand(level, spawn))
        json_object_set_new(deletion, "placed", json_true());
    json_array_append_new(wb_list_member(self->layer, "deleted"), deletion);
    return deletion;
}

json_t *wb_find_deletion(const wb_spawn_editor *self, const wb_spawn *spawn) {
    size_t index;
    json_t *deletion;
    json_array_foreach (json_object_get(self->layer, "deleted"), index, deletion) {
        bool is_there = json_number_value(json_object_get(deletion, "at")) == spawn->time &&
                        json_number_value(json_object_get(deletion, "x")) == wb_round_spawn(spawn->x);
        if (is_there && !strcmp(wb_text_member(deletion, "role"), wb_role_names[spawn->prototype->role]))
            return deletion;
    }
    return NULL;
}

static wb_edit_target target_of_spawn(const wb_spawn_editor *self, const wb_spawn *spawn) {
    json_t *deletion = wb_find_deletion(self, spawn);
    return (wb_edit_target){wb_find_item(self, "spawns", "id", wb_text_member(deletion, "moved_to")), spawn,
                            deletion};
}

wb_edit_target wb_find_target(wb_spawn_editor *self, const wb_json *id_json) {
    const char *id = wb_json_text(id_json, NULL);
    json_t *placed = wb_find_item(self, "spawns", "id", id);
    if (placed)
        return (wb_edit_target){.placed = placed, .deletion = wb_find_item(self, "deleted", "moved_to", id)};
    const wb_level *level = level_of(self);
    for (size_t i = 0; level && i < level->spawn_count; i++)
        if (!strcmp(level->spawns[i].id, id))
            return target_of_spawn(self, &level->spawns[i]);
    wb_refuse_edit(self, "there is no spawn \"%.128s\" at %s", id,
                   wb_difficulty_names[self->editor->difficulty]);
    return (wb_edit_target){0};
}

bool wb_is_deleted(const wb_spawn_editor *self, wb_edit_target target) {
    if (target.placed || !target.spawn)
        return false;
    return target.deletion || (target.spawn->parent && wb_find_deletion(self, target.spawn->parent));
}

void wb_remove_placed(const wb_spawn_editor *self, json_t *placed, bool puts_back) {
    char *id = wb_copy_text(wb_text_member(placed, "id"));
    wb_remove_item(self, "spawns", placed);
    json_t *deletion = wb_find_item(self, "deleted", "moved_to", id);
    if (puts_back)
        wb_remove_item(self, "deleted", deletion);
    else
        json_object_del(deletion, "moved_to");
    json_t *shot;
    while ((shot = wb_find_item(self, "spawns", "parent", id)))
        wb_remove_placed(self, shot, puts_back);
    wb_free(id);
}

size_t wb_count_edit_items(const wb_json *list) {
    wb_json_require(list);
    return wb_json_length(list, MOST_AT_ONCE);
}
