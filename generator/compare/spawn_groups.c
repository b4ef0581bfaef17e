#include "generator/compare/spawn_groups.h"

#include "base/json_write.h"
#include "generator/edit/spawn_layer.h"

static json_t *line_of(const json_t *value) {
    wb_buffer text = {0};
    wb_json_write_line(value, &text);
    json_t *line = wb_must(json_string(text.items));
    WB_CLEAR(&text);
    return line;
}

/* A deleted spawn is known by where it stood. */
static json_t *key_of_deletion(const json_t *deletion) {
    json_t *mark = wb_json_pack("[O?O?O?]", json_object_get(deletion, "at"), json_object_get(deletion, "x"),
                                json_object_get(deletion, "role"));
    json_t *key = line_of(mark);
    json_decref(mark);
    return key;
}

/* For each placed spawn's id, the key of its group. */
static json_t *keys_by_id(const json_t *spawns, const json_t *deleted) {
    json_t *keys = wb_must(json_object());
    size_t index;
    json_t *item;
    json_array_foreach (spawns, index, item)
        if (*wb_text_member(item, "id"))
            json_object_set(keys, wb_text_member(item, "id"), json_object_get(item, "id"));
    json_array_foreach (deleted, index, item)
        if (json_object_get(keys, wb_text_member(item, "moved_to")))
            json_object_set_new(keys, wb_text_member(item, "moved_to"), key_of_deletion(item));
    json_array_foreach (spawns, index, item) {
        json_t *enemy_key = json_object_get(keys, wb_text_member(item, "parent"));
        if (enemy_key && *wb_text_member(item, "id"))
            json_object_set(keys, wb_text_member(item, "id"), enemy_key);
    }
    return keys;
}

/* Takes the key. */
static void add_to_group(json_t *groups, json_t *key, const char *list, json_t *item) {
    json_array_append(wb_list_member(wb_object_member(groups, json_string_value(key)), list), item);
    json_decref(key);
}

json_t *wb_group_spawns(const json_t *lists) {
    const json_t *spawns = json_object_get(lists, "spawns");
    const json_t *deleted = json_object_get(lists, "deleted");
    if ((spawns && !json_is_array(spawns)) || (deleted && !json_is_array(deleted)))
        return NULL;
    json_t *keys = keys_by_id(spawns, deleted);
    json_t *groups = wb_must(json_object());
    size_t index;
    json_t *item;
    json_array_foreach (spawns, index, item) {
        json_t *key = json_object_get(keys, wb_text_member(item, "id"));
        add_to_group(groups, key ? json_incref(key) : line_of(item), "spawns", item);
    }
    json_array_foreach (deleted, index, item) {
        json_t *key = json_object_get(keys, wb_text_member(item, "moved_to"));
        add_to_group(groups, key ? json_incref(key) : key_of_deletion(item), "deleted", item);
    }
    json_decref(keys);
    return groups;
}

static json_t *first_in(const json_t *group, const char *list) {
    return json_array_get(json_object_get(group, list), 0);
}

bool wb_is_added_spawn(const json_t *group) {
    return !first_in(group, "deleted") && wb_is_placed_by_edit(first_in(group, "spawns"));
}

bool wb_has_reusable_id(const json_t *group) {
    const char *id = wb_text_member(first_in(group, "spawns"), "id");
    size_t prefix_length = strlen(WB_EDIT_ID_PREFIX);
    bool has_tag = strncmp(id, WB_EDIT_ID_PREFIX, prefix_length) == 0 && strchr(id + prefix_length, '-');
    return wb_is_added_spawn(group) && !has_tag;
}

/* Whether a spawn like the group's, but for its id, has been met already. */
static bool is_repeat(const json_t *group, json_t *met) {
    json_t *spawn = wb_must(json_copy(first_in(group, "spawns")));
    json_object_del(spawn, "id");
    json_t *line = line_of(spawn);
    bool was_met = json_object_get(met, json_string_value(line)) != NULL;
    json_object_set_new(met, json_string_value(line), json_true());
    json_decref(line);
    json_decref(spawn);
    return was_met;
}

static void replace_id(const json_t *items, const char *key, const json_t *old_id, json_t *new_id) {
    size_t index;
    json_t *item;
    json_array_foreach (items, index, item)
        if (json_equal(json_object_get(item, key), old_id))
            json_object_set(item, key, new_id);
}

static void claim_ids(const json_t *group, json_t *taken, long *last_edit) {
    const json_t *spawns = json_object_get(group, "spawns");
    size_t index;
    json_t *spawn;
    json_array_foreach (spawns, index, spawn) {
        if (wb_is_placed_by_edit(spawn) && json_object_get(spawn, "id") &&
            json_object_get(taken, wb_text_member(spawn, "id"))) {
            (*last_edit)++;
            json_t *old_id = json_incref(json_object_get(spawn, "id"));
            json_t *new_id = json_sprintf(WB_EDIT_ID_PREFIX "%ld", *last_edit);
            json_object_set_new(spawn, "id", new_id);
            replace_id(spawns, "parent", old_id, new_id);
            replace_id(json_object_get(group, "deleted"), "moved_to", old_id, new_id);
            json_decref(old_id);
        }
        json_object_set_new(taken, wb_text_member(spawn, "id"), json_true());
    }
}

json_t *wb_ungroup_spawns(json_t *groups, long *last_edit) {
    json_t *lists = wb_json_pack("{s[] s[]}", "spawns", "deleted");
    json_t *taken_ids = wb_must(json_object());
    json_t *added = wb_must(json_object());
    const char *key;
    json_t *shared_group;
    json_object_foreach (groups, key, shared_group) {
        if (wb_is_added_spawn(shared_group) && is_repeat(shared_group, added))
            continue;
        json_t *group = wb_must(json_deep_copy(shared_group));
        claim_ids(group, taken_ids, last_edit);
        json_array_extend(json_object_get(lists, "spawns"), json_object_get(group, "spawns"));
        json_array_extend(json_object_get(lists, "deleted"), json_object_get(group, "deleted"));
        json_decref(group);
    }
    json_decref(added);
    json_decref(taken_ids);
    wb_drop_if_empty(lists, "spawns");
    wb_drop_if_empty(lists, "deleted");
    return lists;
}

static void append_time(const json_t *item, wb_buffer *text) {
    const json_t *at = json_object_get(item, "at");
    if (json_is_number(at))
        wb_append_format(text, " at %.2f s", json_number_value(at));
    else
        wb_append_format(text, " at %s", wb_text_member(item, "at"));
}

/* Returns false if it is no note of a chart. */
static bool append_note(const json_t *item, wb_buffer *text) {
    const json_t *lane = json_object_get(item, "lane");
    if (!lane)
        return false;
    const json_t *duration = json_object_get(item, "duration");
    wb_append_text(text, "note");
    append_time(item, text);
    wb_append_format(text, " in lane %g", json_number_value(lane));
    if (json_number_value(duration) > 0)
        wb_append_format(text, ", held for %g s", json_number_value(duration));
    else if (json_is_string(duration))
        wb_append_format(text, ", held for %s", json_string_value(duration));
    return true;
}

void wb_name_spawn_group(const json_t *group, wb_buffer *text) {
    const json_t *deletion = first_in(group, "deleted");
    if (!deletion) {
        wb_append_text(text, "added spawn");
        return;
    }
    if (append_note(deletion, text))
        return;
    const char *role = wb_text_member(deletion, "role");
    wb_append_text(text, *role ? role : "pickup");
    append_time(deletion, text);
}

void wb_describe_spawn_group(const json_t *group, wb_buffer *text) {
    const json_t *spawn = first_in(group, "spawns");
    if (!spawn) {
        wb_append_text(text, "deleted");
        return;
    }
    wb_append_text(text, first_in(group, "deleted") ? "changed to " : "");
    if (append_note(spawn, text))
        return;
    wb_append_text(text, wb_text_member(spawn, "spawn"));
    append_time(spawn, text);
    if (json_object_get(spawn, "x"))
        wb_append_format(text, ", x %g", json_number_value(json_object_get(spawn, "x")));
    if (*wb_text_member(spawn, "path"))
        wb_append_format(text, ", on the path %s", wb_text_member(spawn, "path"));
    if (json_is_true(json_object_get(spawn, "mirror")))
        wb_append_text(text, ", mirrored");
}
