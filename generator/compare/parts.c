#include "generator/compare/parts.h"

#include "base/json_write.h"
#include "generator/compare/spawn_groups.h"
#include "generator/edit/set_aside.h"
#include "generator/edit/spawn_layer.h"

/* Stands for "spawns" and "deleted" in a split layer. No recipe has such a key. */
#define SPAWNS_KEY "spawns and deleted"
/* The two children of "unplaced". */
#define SET_ASIDE_KEY "set aside"
#define OTHER_RECORDS_KEY "something set aside"
/* Starts the key of a passage. No region's name has this sign. */
#define PASSAGE_MARK '@'

enum { LONGEST_DESCRIPTION = 160 }; /* bytes; a longer value is cut short */

/* The members of a layer that hold other parts, or that have a name of their own. */
static const struct {
    const char *key;
    wb_design_part_kind kind;
    const char *name; /* or "" if its children's names say enough */
} layer_members[] = {
    {"difficulties", WB_TREE_LAYERS, ""},
    {SPAWNS_KEY, WB_TREE_SPAWNS, ""},
    {"rules", WB_TREE_RULES, "rule"},
    {"regions", WB_TREE_REGIONS, ""},
    {"prototypes", WB_TREE_RECORD_TABLE, "prototype"},
    {"formations", WB_TREE_RECORD_TABLE, "formation"},
    {"paths", WB_TREE_PATHS, "path"},
    {"tempo", WB_TREE_TEMPO, "grid"},
    {"ship", WB_TREE_RECORD, "ship"},
    {"cues", WB_TREE_SET, "a cue"},
    {"remove", WB_TREE_SET, "a removed id"},
    {"unplaced", WB_TREE_UNPLACED, ""},
    {"extends", WB_TREE_VALUE, "recipe"},
    {"midi", WB_TREE_OPAQUE, "MIDI file"},
    {"script", WB_TREE_OPAQUE, "script"},
    {"carried", WB_TREE_OPAQUE, "what was carried from the old mix"},
};

static bool is_passage_edit(const json_t *region) {
    return json_is_true(json_object_get(region, "edit")) && json_is_number(json_object_get(region, "from"));
}

/* What tells an item from the others of its list. The caller frees it. */
static char *key_of_item(wb_design_part_kind list_kind, const json_t *item) {
    double from = json_number_value(json_object_get(item, "from"));
    if (list_kind == WB_TREE_REGIONS && is_passage_edit(item))
        return wb_format("%c%.1f", PASSAGE_MARK, from);
    if (list_kind == WB_TREE_GRID_CHANGES)
        return wb_format("%g %g", from, json_number_value(json_object_get(item, "to")));
    if (list_kind != WB_TREE_SET)
        return wb_copy_text(wb_text_member(item, "name"));
    wb_buffer text = {0};
    wb_json_write_line(item, &text);
    return text.items;
}

/* Returns false if the key is taken. */
static bool add_item(json_t *children, const char *key, json_t *item, bool is_passage) {
    if (is_passage)
        return json_array_append(wb_list_member(children, key), item) == 0;
    return !json_object_get(children, key) && json_object_set(children, key, item) == 0;
}

static json_t *split_list(wb_design_part_kind kind, json_t *list) {
    if (list && !json_is_array(list))
        return NULL;
    json_t *children = wb_must(json_object());
    size_t index;
    json_t *item;
    json_array_foreach (list, index, item) {
        char *key = key_of_item(kind, item);
        bool is_added = add_item(children, key, item, kind == WB_TREE_REGIONS && is_passage_edit(item));
        wb_free(key);
        if (!is_added) {
            json_decref(children);
            return NULL;
        }
    }
    return children;
}

static json_t *split_object(json_t *object) {
    if (!object)
        return wb_must(json_object());
    return json_is_object(object) ? wb_must(json_copy(object)) : NULL;
}

static json_t *split_layer(json_t *layer) {
    json_t *children = split_object(layer);
    json_t *spawns = json_object_get(layer, "spawns");
    json_t *deleted = json_object_get(layer, "deleted");
    if (!spawns && !deleted)
        return children;
    json_object_set_new(children, SPAWNS_KEY,
                        wb_json_pack("{sO* sO*}", "spawns", spawns, "deleted", deleted));
    json_object_del(children, "spawns");
    json_object_del(children, "deleted");
    return children;
}

/* Two edits to one spawn clash whether it is set aside or not. */
static json_t *split_unplaced(json_t *records) {
    if (records && !json_is_array(records))
        return NULL;
    json_t *children = wb_must(json_object());
    json_t *copies = records ? wb_must(json_deep_copy(records)) : NULL; /* the layer is built up in them */
    size_t index;
    json_t *record;
    json_array_foreach (copies, index, record)
        if (!wb_put_back(wb_object_member(children, SET_ASIDE_KEY), record))
            json_array_append(wb_list_member(children, OTHER_RECORDS_KEY), record);
    wb_drop_if_empty(children, SET_ASIDE_KEY);
    json_decref(copies);
    return children;
}

static json_t *join_unplaced(json_t *children) {
    json_t *records = wb_must(json_array());
    json_array_extend(records, json_object_get(children, OTHER_RECORDS_KEY));
    wb_set_all_aside(json_object_get(children, SET_ASIDE_KEY), records);
    return records;
}

static bool is_list(wb_design_part_kind kind) {
    return kind == WB_TREE_RULES || kind == WB_TREE_REGIONS || kind == WB_TREE_GRID_CHANGES ||
           kind == WB_TREE_SET;
}

json_t *wb_split_part(wb_design_part_kind kind, json_t *value) {
    if (kind < WB_TREE_RECORD || (kind == WB_TREE_RECORD && !value))
        return NULL;
    if (is_list(kind))
        return split_list(kind, value);
    if (kind == WB_TREE_SPAWNS)
        return wb_group_spawns(value);
    if (kind == WB_TREE_UNPLACED)
        return split_unplaced(value);
    return kind == WB_TREE_LAYER ? split_layer(value) : split_object(value);
}

/* A change with no end covers all that come before it in the list. So those go first, in order of time. */
static void insert_grid_change(json_t *changes, json_t *change) {
    double from = json_number_value(json_object_get(change, "from"));
    size_t index = 0;
    for (; index < json_array_size(changes); index++) {
        const json_t *other = json_array_get(changes, index);
        bool goes_later =
            json_object_get(other, "to") || json_number_value(json_object_get(other, "from")) > from;
        if (goes_later && !json_object_get(change, "to"))
            break;
    }
    json_array_insert(changes, index, change);
}

static json_t *join_list(wb_design_part_kind kind, json_t *children) {
    json_t *list = wb_must(json_array());
    const char *key;
    json_t *child;
    json_object_foreach (children, key, child) {
        if (kind == WB_TREE_GRID_CHANGES)
            insert_grid_change(list, child);
        else if (kind == WB_TREE_REGIONS && *key == PASSAGE_MARK && json_is_array(child))
            json_array_extend(list, child);
        else
            json_array_append(list, child);
    }
    return list;
}

json_t *wb_join_part(wb_design_part_kind kind, json_t *children, long *last_edit) {
    if (json_object_size(children) == 0 && kind != WB_TREE_RECORD)
        return NULL;
    if (is_list(kind))
        return join_list(kind, children);
    if (kind == WB_TREE_SPAWNS)
        return wb_ungroup_spawns(children, last_edit);
    if (kind == WB_TREE_UNPLACED)
        return join_unplaced(children);
    json_t *object = wb_must(json_copy(children));
    if (kind == WB_TREE_LAYER) {
        json_object_update(object, json_object_get(children, SPAWNS_KEY));
        json_object_del(object, SPAWNS_KEY);
    }
    return object;
}

static void add_words(wb_buffer *name, const char *words) {
    wb_append_format(name, "%s%s", name->count > 0 && *words ? ", " : "", words);
}

static wb_design_part_kind name_layer_member(const char *key, wb_buffer *name) {
    for (size_t i = 0; i < WB_COUNT(layer_members); i++)
        if (strcmp(layer_members[i].key, key) == 0) {
            add_words(name, layer_members[i].name);
            return layer_members[i].kind;
        }
    add_words(name, key);
    return WB_TREE_VALUE;
}

static wb_design_part_kind name_design_member(const char *key, wb_buffer *name) {
    if (strcmp(key, "recipe") == 0)
        return WB_TREE_LAYER;
    add_words(name, strcmp(key, "track") == 0 ? "mix" : key);
    return strcmp(key, "seed") == 0 ? WB_TREE_VALUE : WB_TREE_OPAQUE;
}

static wb_design_part_kind name_region(const char *key, wb_buffer *name) {
    bool is_passage = *key == PASSAGE_MARK;
    add_words(name, is_passage ? "the passage from" : "region");
    if (is_passage)
        wb_append_format(name, " %s s", key + 1);
    else
        wb_append_format(name, " \"%s\"", key);
    return is_passage ? WB_TREE_PASSAGE : WB_TREE_RECORD;
}

/* Adds the child's words to its parent's name, and returns its kind. */
static wb_design_part_kind name_child(wb_design_part_kind parent, const char *key, const json_t *example,
                                      wb_buffer *name) {
    switch (parent) {
    case WB_TREE_DESIGN:
        return name_design_member(key, name);
    case WB_TREE_LAYER:
        return name_layer_member(key, name);
    case WB_TREE_LAYERS:
        add_words(name, "at ");
        wb_append_text(name, key);
        return WB_TREE_LAYER;
    case WB_TREE_REGIONS:
        return name_region(key, name);
    case WB_TREE_RULES:
    case WB_TREE_RECORD_TABLE:
    case WB_TREE_PATHS:
        wb_append_format(name, " \"%s\"", key);
        return parent == WB_TREE_PATHS ? WB_TREE_VALUE : WB_TREE_RECORD;
    case WB_TREE_SPAWNS:
        add_words(name, "the ");
        wb_name_spawn_group(example, name);
        return WB_TREE_SPAWN;
    case WB_TREE_GRID_CHANGES:
        wb_append_format(name, " from %.2f s", json_number_value(json_object_get(example, "from")));
        return WB_TREE_VALUE;
    case WB_TREE_UNPLACED:
        add_words(name, key);
        return strcmp(key, SET_ASIDE_KEY) == 0 ? WB_TREE_LAYER : WB_TREE_SET;
    case WB_TREE_SET: /* a record under "unplaced" has an "item", which is of any size */
        return json_object_get(example, "item") ? WB_TREE_OPAQUE : WB_TREE_VALUE;
    default:
        break;
    }
    if (parent == WB_TREE_TEMPO && strcmp(key, "changes") == 0)
        return WB_TREE_GRID_CHANGES;
    add_words(name, key);
    return strcmp(key, "formations") == 0 || strcmp(key, "patterns") == 0 ? WB_TREE_RECORD : WB_TREE_VALUE;
}

wb_design_part wb_child_part(wb_design_part parent, const char *key, const json_t *example, wb_buffer *name) {
    name->count = 0;
    wb_append_text(name, parent.name);
    wb_design_part_kind kind = name_child(parent.kind, key, example, name);
    if (name->items[0] >= 'a' && name->items[0] <= 'z')
        name->items[0] += 'A' - 'a';
    return (wb_design_part){kind, name->items};
}

static void describe_passage(const json_t *regions, wb_buffer *text) {
    size_t index;
    json_t *region;
    json_array_foreach (regions, index, region) {
        bool is_lock = json_is_true(json_object_get(region, "locked"));
        add_words(text, is_lock ? "locked" : "rerolled");
        if (!is_lock)
            wb_append_format(text, " with seed %.0f", json_number_value(json_object_get(region, "seed")));
    }
}

char *wb_describe_part(wb_design_part_kind kind, const json_t *value) {
    wb_buffer text = {0};
    wb_append_text(&text, "");
    if (kind == WB_TREE_SPAWN)
        wb_describe_spawn_group(value, &text);
    else if (kind == WB_TREE_PASSAGE)
        describe_passage(value, &text);
    else if (json_is_string(value))
        wb_append_text(&text, json_string_value(value));
    else
        wb_json_write_line(value, &text);
    if (json_is_string(value) || text.count < LONGEST_DESCRIPTION)
        return text.items;
    char start[LONGEST_DESCRIPTION];
    wb_clean_text(start, sizeof start, text.items, text.count);
    WB_CLEAR(&text);
    return wb_format("%s...", start);
}
