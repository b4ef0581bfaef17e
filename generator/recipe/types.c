#include "generator/recipe/types.h"

#include <assert.h>
#include <strings.h>

#include "base/text.h"

size_t wb_list_groups(const wb_value_type *object, const wb_game_fields *game,
                      const wb_field *groups[WB_MOST_GROUPS]) {
    assert(object->kind == WB_KIND_OBJECT);
    size_t count = 0;
    while (count < WB_MOST_OWN_GROUPS && object->groups[count]) {
        groups[count] = object->groups[count];
        count++;
    }
    for (int part = 0; part < WB_PARTS; part++) {
        if (!object->game_parts[part] || !game->groups[part])
            continue;
        groups[count] = game->groups[part];
        count++;
    }
    return count;
}

const wb_field *wb_find_field(const wb_field *group, const char *key) {
    for (size_t i = 0; group[i].key; i++)
        if (group[i].key[0] == key[0] && !strcmp(group[i].key, key))
            return &group[i];
    return NULL;
}

/* A reader may ask only for what the table lists. */
static const wb_field *listed_field(const wb_field *group, const char *key) {
    const wb_field *field = wb_find_field(group, key);
    assert(field);
    return field;
}

double wb_number_field(const wb_json *object, const wb_field *group, const char *key) {
    const wb_field *field = listed_field(group, key);
    const json_t *value = wb_json_member(object, key).value;
    return value ? json_number_value(value) : field->default_value;
}

bool wb_flag_field(const wb_json *object, const wb_field *group, const char *key) {
    return wb_json_flag_or(object, key, listed_field(group, key)->default_value != 0);
}

int wb_word_field(const wb_json *object, const wb_field *group, const char *key) {
    const wb_field *field = listed_field(group, key);
    assert(field->type->kind == WB_KIND_WORD);
    return wb_json_choice_or(object, key, field->type->words, (int)field->default_value);
}

wb_curve wb_curve_field(const wb_json *object, const wb_field *group, const char *key, wb_arena *arena) {
    const wb_field *field = listed_field(group, key);
    wb_json json = wb_json_member(object, key);
    if (!json.value && field->has_default)
        return wb_constant_curve(field->default_value);
    return wb_read_curve(&json, arena);
}

wb_interval wb_read_range(const wb_json *json, wb_interval fallback) {
    if (!json_is_array(json->value))
        return fallback;
    return (wb_interval){json_number_value(json_array_get(json->value, 0)),
                         json_number_value(json_array_get(json->value, 1))};
}

bool wb_names_variant(const json_t *value, const char *key) {
    const char *word = json_string_value(value);
    return word ? !strcasecmp(word, key) : json_object_get(value, key) != NULL;
}

int wb_read_variant(const wb_json *json, const wb_field *variants, wb_json *detail) {
    *detail = (wb_json){.reader = json->reader, .parent = json};
    int index = 0;
    while (!wb_names_variant(json->value, variants[index].key)) {
        index++;
        assert(variants[index].key);
    }
    if (json_is_object(json->value))
        *detail = wb_json_member(json, variants[index].key);
    return index;
}
