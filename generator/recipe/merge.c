#include "generator/recipe/merge.h"

#include "base/text.h"
#include "generator/recipe/curve.h"

/* Lists whose items merge if they have the same name. */
static const char *const merged_by_name[] = {"rules", "regions", NULL};
/* Lists that add up. */
static const char *const joined[] = {"spawns", "cues", "remove", "deleted", NULL};
/* These are one value each, though they may be written as objects. */
static const char *const replaced_whole[] = {"on",      "place", "line",  "spawn",   "path", "on_accent",
                                             "between", "lead",  "burst", "carried", NULL};
/* What a difficulty keeps when an upper recipe gives the same key for all. */
static const char *const kept_by_difficulty[] = {"spawns",  "cues", "remove", "deleted",
                                                 "regions", "name", NULL};

static bool is_among(const char *key, const char *const *keys) {
    return wb_word_index(key, keys) >= 0;
}

static const char *name_of(const json_t *item) {
    return json_string_value(json_object_get(item, "name"));
}

/* Items with the same name merge, and new ones go after the rest. */
static json_t *merge_by_name(json_t *base, json_t *top) {
    json_t *merged = wb_must(json_copy(base));
    json_t *indexes = wb_must(json_object());
    size_t index;
    json_t *item;
    json_array_foreach (base, index, item)
        if (name_of(item))
            json_object_set_new(indexes, name_of(item), json_integer((json_int_t)index));
    json_array_foreach (top, index, item) {
        const json_t *namesake = name_of(item) ? json_object_get(indexes, name_of(item)) : NULL;
        if (namesake) {
            size_t at = (size_t)json_integer_value(namesake);
            json_array_set_new(merged, at, wb_merge_layers(json_array_get(merged, at), item));
        } else {
            json_array_append(merged, item);
        }
    }
    json_decref(indexes);
    return merged;
}

static json_t *merge_member(const char *key, json_t *base, json_t *top) {
    bool both_lists = json_is_array(base) && json_is_array(top);
    if (both_lists && is_among(key, merged_by_name))
        return merge_by_name(base, top);
    if (both_lists && is_among(key, joined)) {
        json_t *merged = wb_must(json_copy(base));
        json_array_extend(merged, top);
        return merged;
    }
    bool both_objects = json_is_object(base) && json_is_object(top);
    bool is_path_leg = json_object_get(base, "points") != NULL;
    if (!both_objects || is_among(key, replaced_whole) || wb_is_curve_object(base) || is_path_leg)
        return json_incref(top);
    return wb_merge_layers(base, top);
}

json_t *wb_merge_layers(json_t *base, json_t *top) {
    json_t *merged = wb_must(json_copy(base));
    const char *key;
    json_t *value;
    json_object_foreach (top, key, value) {
        if (json_is_null(value))
            json_object_del(merged, key);
        else
            json_object_set_new(merged, key, merge_member(key, json_object_get(base, key), value));
    }
    return merged;
}

static void remove_overridden(json_t *layer, json_t *top);

static void remove_overridden_in_rules(json_t *layer_rules, json_t *top_rules) {
    for (size_t i = 0; i < json_array_size(layer_rules); i++)
        for (size_t j = 0; j < json_array_size(top_rules); j++) {
            json_t *rule = json_array_get(layer_rules, i);
            json_t *top_rule = json_array_get(top_rules, j);
            if (json_equal(json_object_get(rule, "name"), json_object_get(top_rule, "name")))
                remove_overridden(rule, top_rule);
        }
}

/* What the upper recipe says for all difficulties beats what the lower says for one, so that is removed from
 * the difficulty's layer. */
static void remove_overridden(json_t *layer, json_t *top) {
    /* A share is there to hold its own layer's rate back, and not a rate that the designer asks for. */
    if (json_object_get(top, "rate"))
        json_object_del(layer, "share");
    const char *key;
    json_t *value;
    json_object_foreach (top, key, value) {
        json_t *own = json_object_get(layer, key);
        if (!strcmp(key, "rules"))
            remove_overridden_in_rules(own, value);
        else if (json_is_object(own) && json_is_object(value) && !wb_is_curve_object(own))
            remove_overridden(own, value);
        else if (!is_among(key, kept_by_difficulty))
            json_object_del(layer, key);
    }
}

json_t *wb_extend_recipe(json_t *base, json_t *top) {
    json_t *layers = json_deep_copy(json_object_get(base, "difficulties"));
    const char *difficulty;
    json_t *layer;
    json_object_foreach (layers, difficulty, layer)
        remove_overridden(layer, top);
    if (layers)
        json_object_set_new(base, "difficulties", layers);
    return wb_merge_layers(base, top);
}
