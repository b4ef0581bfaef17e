#include "generator/recipe/merge.h"

#include <string.h>

#include "base/text.h"
#include "generator/recipe/values.h"

static const char *name_of(const json_t *item) {
    return json_string_value(json_object_get(item, "name"));
}

/* Items with the same name merge, and new ones go after the rest. */
static json_t *merge_by_name(json_t *base, json_t *top) {
    json_t *merged = wb_must(json_copy(base)), *places = json_object(), *item;
    size_t index;
    json_array_foreach (base, index, item)
        if (name_of(item))
            json_object_set_new(places, name_of(item), json_integer((json_int_t)index));
    json_array_foreach (top, index, item) {
        json_t *place = name_of(item) ? json_object_get(places, name_of(item)) : NULL;
        size_t at = (size_t)json_integer_value(place);
        if (place)
            json_array_set_new(merged, at, wb_merge_layers(json_array_get(merged, at), item));
        else
            json_array_append(merged, item);
    }
    json_decref(places);
    return merged;
}

static json_t *merge_member(const char *key, json_t *base, json_t *top) {
    static const char *const by_name[] = {"rules", "regions", NULL}, *const joined[] = {"spawns", "cues",
                                                                                        "remove", NULL};
    /* These are one value each, such as a curve, though they may be written as objects. */
    static const char *const whole[] = {"on",        "place",   "line", "spawn", "path",
                                        "on_accent", "between", "lead", NULL};
    if (json_is_array(base) && json_is_array(top) && wb_word_index(key, by_name) >= 0)
        return merge_by_name(base, top);
    if (json_is_array(base) && json_is_array(top) && wb_word_index(key, joined) >= 0) {
        json_t *merged = wb_must(json_copy(base));
        json_array_extend(merged, top);
        return merged;
    }
    if (!json_is_object(base) || !json_is_object(top) || wb_word_index(key, whole) >= 0 ||
        wb_is_curve_property(base) || json_object_get(base, "points"))
        return json_incref(top);
    return wb_merge_layers(base, top);
}

json_t *wb_merge_layers(json_t *base, json_t *top) {
    json_t *merged = wb_must(json_copy(base)), *value;
    const char *key;
    json_object_foreach (top, key, value)
        if (json_is_null(value))
            json_object_del(merged, key);
        else
            json_object_set_new(merged, key, merge_member(key, json_object_get(base, key), value));
    return merged;
}

/* What the upper recipe says for all difficulties beats what the lower says for one. */
static void withdraw(json_t *tier, json_t *top) {
    static const char *const kept[] = {"spawns", "cues", "remove", "regions", "name", NULL};
    const char *key;
    json_t *value, *item, *other;
    size_t i, j;
    json_object_foreach (top, key, value) {
        json_t *own = json_object_get(tier, key);
        if (!strcmp(key, "rules")) {
            json_array_foreach (own, i, item)
                json_array_foreach (value, j, other)
                    if (json_equal(json_object_get(item, "name"), json_object_get(other, "name")))
                        withdraw(item, other);
        } else if (json_is_object(own) && json_is_object(value) && !wb_is_curve_property(own)) {
            withdraw(own, value);
        } else if (wb_word_index(key, kept) < 0) {
            json_object_del(tier, key);
        }
    }
}

json_t *wb_extend_recipe(json_t *base, json_t *top) {
    json_t *tiers = json_deep_copy(json_object_get(base, "difficulties")), *tier;
    const char *key;
    json_object_foreach (tiers, key, tier)
        withdraw(tier, top);
    if (tiers)
        json_object_set_new(base, "difficulties", tiers);
    return wb_merge_layers(base, top);
}
