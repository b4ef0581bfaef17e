#include "generator/edit/actions.h"

const char *const wb_edit_action_names[] = {"delete", "change", "add",     "forget", "lock",
                                            "unlock", "reroll", "restore", "switch", NULL};

enum { MOST_KEYS = 4 };

static const struct {
    wb_action *apply;
    const char *keys[MOST_KEYS + 1];
} actions[] = {
    [WB_EDIT_DELETE] = {wb_delete_spawns, {"action", "ids"}},
    [WB_EDIT_CHANGE] = {wb_change_spawns, {"action", "spawns"}},
    [WB_EDIT_ADD] = {wb_add_spawns, {"action", "spawns", "tag"}},
    [WB_EDIT_FORGET] = {wb_forget_edits, {"action", "ids", "from", "to"}},
    [WB_EDIT_LOCK] = {wb_lock_passage, {"action", "from", "to", "name"}},
    [WB_EDIT_UNLOCK] = {wb_unlock_passage, {"action", "from", "to", "name"}},
    [WB_EDIT_REROLL] = {wb_reroll_passage, {"action", "from", "to", "seed"}},
    [WB_EDIT_RESTORE] = {wb_restore_passage, {"action", "from", "to", "name"}},
    [WB_EDIT_SWITCH] = {wb_switch_recipe, {"action", "recipe"}},
};

bool wb_apply_edit(wb_editor *editor, json_t *edit, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(edit, &reader);
    int action = wb_json_choice(&root, "action", wb_edit_action_names);
    wb_check_keys(&root, actions[action].keys);
    if (editor->game->dialect->has_only_cues && action != WB_EDIT_SWITCH)
        wb_json_fail(&root,
                     "a level of events has no spawns to edit; change its rules, or place cues of your own");
    if (!reader.failed)
        actions[action].apply(editor, &root);
    return !reader.failed;
}

const char *wb_edit_switches_to(const json_t *edit) {
    int action = wb_name_index(json_string_value(json_object_get(edit, "action")), wb_edit_action_names);
    return action == WB_EDIT_SWITCH ? json_string_value(json_object_get(edit, "recipe")) : NULL;
}

/* A copy of a recipe, or of one difficulty's layer, that shares the rest with it. */
static json_t *without_spawn_edits(const json_t *layer) {
    json_t *copy = wb_must(json_copy((json_t *)layer));
    json_object_del(copy, "deleted");
    json_t *spawns = wb_must(json_array());
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(layer, "spawns"), index, item)
        if (!json_is_true(json_object_get(item, "edit")))
            json_array_append(spawns, item);
    json_object_set_new(copy, "spawns", spawns);

    json_t *difficulties = wb_must(json_object());
    const char *name;
    json_object_foreach (json_object_get(layer, "difficulties"), name, item)
        if (json_is_object(item))
            json_object_set_new(difficulties, name, without_spawn_edits(item));
    json_object_set_new(copy, "difficulties", difficulties);
    wb_drop_if_empty(copy, "difficulties");
    return copy;
}

wb_level *wb_unedited_level(const wb_editor *editor, const json_t *flat, int difficulty,
                            wb_json_reader *reader) {
    if (reader->failed)
        return NULL;
    json_t *unedited = without_spawn_edits(flat);
    wb_level *level = editor->make_level(editor->context, unedited, difficulty, reader->error);
    json_decref(unedited);
    reader->failed = !level;
    return level;
}

/* Only the designer's own layer has changed, and its edits lie over all else. */
bool wb_check_placed_spawns(const wb_editor *editor, wb_error *error) {
    if (!editor->placed_ids.count)
        return true;
    const char *name = wb_difficulty_names[editor->difficulty];
    const json_t *own_layer = json_object_get(json_object_get(editor->own, "difficulties"), name);
    json_t *flat = without_spawn_edits(editor->flat);
    json_t *layer = wb_object_member(wb_object_member(flat, "difficulties"), name);
    json_object_set(layer, "spawns", json_object_get(own_layer, "spawns"));
    json_object_set(layer, "deleted", json_object_get(own_layer, "deleted"));
    wb_level *level = editor->make_level(editor->context, flat, editor->difficulty, error);
    bool is_made = level != NULL;
    wb_level_free(level);
    json_decref(flat);
    return is_made || wb_fail_within(error, "with that edit");
}

double wb_edit_seconds(wb_editor *editor, const wb_json *owner, const char *key, double fallback) {
    wb_when when = wb_read_when(owner, key);
    if (when.unit == WB_UNSET || owner->reader->failed)
        return fallback;
    wb_origin track = wb_track_origin(&editor->grid);
    char *doubt = wb_doubt_about_time(json_string_value(wb_json_member(owner, key).value), &track);
    if (doubt)
        WB_PUSH(&editor->notes, doubt);
    return fmax(wb_round_spawn(wb_when_seconds(when, &track)), 0);
}

wb_interval wb_edit_span(wb_editor *editor, const wb_json *edit) {
    double end = wb_round_spawn(editor->duration + WB_MILLISECOND);
    wb_interval span = {.low = wb_edit_seconds(editor, edit, "from", 0)};
    span.high = wb_edit_seconds(editor, edit, "to", end);
    if (span.low >= fmin(span.high, editor->duration))
        wb_json_fail(edit, "there is nothing to %s from %.2f s to %.2f s, in a track of %.2f s",
                     wb_json_text(edit, "action"), span.low, span.high, editor->duration);
    span.high = fmin(span.high, end);
    return span;
}

json_t *wb_list_member(json_t *owner, const char *key) {
    if (!json_is_array(json_object_get(owner, key)))
        json_object_set_new(owner, key, json_array());
    return json_object_get(owner, key);
}

json_t *wb_object_member(json_t *owner, const char *key) {
    if (!json_is_object(json_object_get(owner, key)))
        json_object_set_new(owner, key, json_object());
    return json_object_get(owner, key);
}

void wb_drop_if_empty(json_t *owner, const char *key) {
    const json_t *member = json_object_get(owner, key);
    if ((json_is_array(member) && !json_array_size(member)) ||
        (json_is_object(member) && !json_object_size(member)))
        json_object_del(owner, key);
}

json_t *wb_spawn_as_placed(const wb_game *game, const wb_level *level, const wb_spawn *spawn) {
    wb_buffer text = {0};
    wb_json_writer writer = wb_json_line_writer(&text);
    wb_json_open_object(&writer, NULL);
    game->write_as_placed(level, spawn, &writer);
    wb_json_close_object(&writer);
    json_t *placed = wb_must(json_loadb(text.items, text.count, 0, NULL));
    WB_CLEAR(&text);
    return placed;
}
