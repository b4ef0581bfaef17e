/* The tables of fields as a JSON Schema. Each kind here accepts what its twin in generator/recipe/check.c
 * does. */
#include "scripts/recipe_reference/reference.h"

/* The number after the colon or the slash is at least 1. */
#define FROM_ONE "0*[1-9]\\d*(\\.\\d+)?"
#define BEATS_PATTERN "^\\d+(\\.\\d+)?/" FROM_ONE "$"
#define BAR_BEAT_PATTERN "^\\d+(\\.0+)?:" FROM_ONE "$"
#define CLOCK_PATTERN "^\\d+(\\.\\d+)?(s|m(\\d+(\\.\\d+)?s?)?)$"
#define NOTE_PATTERN "^\\s*(\\+?0*(\\d\\d?|1[01]\\d|12[0-7])|-0+)$"

/* Every function here takes the schema's "$defs", to which it may add. */
static json_t *schema_of(const wb_value_type *type, json_t *definitions);

static json_t *number_json(double number) {
    return number == floor(number) ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *typed(const char *json_type) {
    return wb_json_pack("{ss}", "type", json_type);
}

static json_t *bounded(const char *json_type, double low, double high) {
    return wb_json_pack("{ss so so}", "type", json_type, "minimum", number_json(low), "maximum",
                        number_json(high));
}

static json_t *matching(const char *pattern) {
    return wb_json_pack("{ss ss}", "type", "string", "pattern", pattern);
}

static json_t *either(json_t *first, json_t *second) {
    json_t *options = wb_must(json_array());
    json_t *both[] = {first, second};
    for (size_t i = 0; i < WB_COUNT(both); i++) {
        json_t *own_options = json_object_size(both[i]) == 1 ? json_object_get(both[i], "anyOf") : NULL;
        if (own_options)
            json_array_extend(options, own_options);
        else
            json_array_append(options, both[i]);
        json_decref(both[i]);
    }
    return wb_json_pack("{so}", "anyOf", options);
}

static json_t *or_null(json_t *schema) {
    return either(schema, typed("null"));
}

static json_t *one_of_words(const char *const *words) {
    json_t *list = wb_must(json_array());
    for (size_t i = 0; words[i]; i++)
        json_array_append_new(list, json_string(words[i]));
    return wb_json_pack("{so}", "enum", list);
}

static json_t *list_of(json_t *item, size_t least, size_t most) {
    json_t *schema = wb_json_pack("{ss so sI}", "type", "array", "items", item, "maxItems", (json_int_t)most);
    if (least)
        json_object_set_new(schema, "minItems", json_integer((json_int_t)least));
    return schema;
}

static json_t *pair_of(json_t *first, json_t *second, bool allows_more) {
    json_t *schema =
        wb_json_pack("{ss s[oo] si}", "type", "array", "prefixItems", first, second, "minItems", 2);
    if (!allows_more)
        json_object_set_new(schema, "maxItems", json_integer(2));
    return schema;
}

/* A name's key among the definitions. The caller frees it. */
static char *definition_key(const char *name) {
    char *key = wb_copy_text(name);
    for (char *at = key; *at; at++)
        if (*at == ' ')
            *at = '_';
    return key;
}

static json_t *reference_to(const char *name) {
    char *key = definition_key(name);
    json_t *reference = wb_json_pack("{so}", "$ref", json_sprintf("#/$defs/%s", key));
    wb_free(key);
    return reference;
}

static json_t *define(const char *name, json_t *schema, json_t *definitions) {
    char *key = definition_key(name);
    json_object_set_new(definitions, key, schema);
    wb_free(key);
    return reference_to(name);
}

static json_t *length_schema(double least) {
    json_t *seconds = either(bounded("number", least, WB_LARGEST_TIME_COUNT), matching(CLOCK_PATTERN));
    return either(seconds, matching(BEATS_PATTERN));
}

static json_t *time_schema(json_t *definitions) {
    return define("time", either(length_schema(0), matching(BAR_BEAT_PATTERN)), definitions);
}

static json_t *having(const char *key, const char *json_type) {
    return wb_json_pack("{s[s] s{so}}", "required", key, "properties", key, typed(json_type));
}

static json_t *curve_schema(double low, double high, json_t *definitions) {
    json_t *point = pair_of(time_schema(definitions), bounded("number", low, high), false);
    json_t *points = list_of(point, 1, WB_MOST_CURVE_POINTS);
    json_t *values = list_of(bounded("number", low, high), 1, WB_MOST_CURVE_POINTS);
    json_t *members = wb_json_pack("{so so so so sb}", "curve", or_null(json_incref(points)), "intensity",
                                   or_null(json_incref(values)), "drive", or_null(values), "ease",
                                   or_null(one_of_words(wb_curve_ease_names)), WB_NOTE_KEY, true);
    json_t *object = wb_json_pack("{ss so sb s[ooo]}", "type", "object", "properties", members,
                                  "additionalProperties", false, "oneOf", having("curve", "array"),
                                  having("intensity", "array"), having("drive", "array"));
    char *name = wb_format("curve from %.15g to %.15g", low, high);
    json_t *reference =
        define(name, either(either(bounded("number", low, high), points), object), definitions);
    wb_free(name);
    return reference;
}

static json_t *choice_schema(json_t *definitions) {
    json_t *weight = or_null(curve_schema(0, WB_HEAVIEST_OPTION, definitions));
    json_t *weighted = wb_json_pack("{ss so si si}", "type", "object", "additionalProperties", weight,
                                    "minProperties", 1, "maxProperties", WB_MOST_OPTIONS);
    json_t *names = either(typed("string"), list_of(typed("string"), 1, WB_MOST_OPTIONS));
    return define("choice", either(names, weighted), definitions);
}

/* As wb_is_curve_property tells them: points, and at most an easing besides. */
static json_t *looks_like_curve(const char *points_key) {
    return wb_json_pack("{ss s[s] s{so sb} sb}", "type", "object", "required", points_key, "properties",
                        points_key, typed("array"), "ease", true, "additionalProperties", false);
}

static json_t *properties_schema(json_t *definitions) {
    json_t *value =
        wb_json_pack("{so so}", "if", either(looks_like_curve("curve"), looks_like_curve("intensity")),
                     "then", curve_schema(-WB_LARGEST_PROPERTY, WB_LARGEST_PROPERTY, definitions));
    return define("properties", wb_json_pack("{ss so}", "type", "object", "additionalProperties", value),
                  definitions);
}

/* A schema counts characters where the check counts bytes, so it lets a few long texts through. */
static json_t *text_schema(const wb_value_type *type) {
    json_t *schema = typed("string");
    if (type->most)
        json_object_update_new(schema,
                               wb_json_pack("{si sI}", "minLength", 1, "maxLength", (json_int_t)type->most));
    if (type->forbidden)
        json_object_set_new(schema, "pattern", json_sprintf("^[^%s]*$", type->forbidden));
    return schema;
}

static json_t *game_schema(void) {
    json_t *names = wb_must(json_array());
    for (size_t i = 0; wb_games[i]; i++)
        json_array_append_new(names, json_string(wb_games[i]->dialect->game));
    return wb_json_pack("{so}", "enum", names);
}

static json_t *map_schema(const wb_value_type *type, json_t *definitions) {
    json_t *keys = type->kind == WB_KIND_NAME_MAP ? text_schema(&wb_name_type) : matching(NOTE_PATTERN);
    json_t *schema = wb_json_pack("{ss so so}", "type", "object", "propertyNames", keys,
                                  "additionalProperties", or_null(schema_of(type->item, definitions)));
    if (type->most)
        json_object_set_new(schema, "maxProperties", json_integer((json_int_t)type->most));
    return schema;
}

static json_t *either_schema(const wb_value_type *type, json_t *definitions) {
    json_t *schema = schema_of(type->parts[0], definitions);
    for (size_t i = 1; i < WB_MOST_TYPE_PARTS && type->parts[i]; i++)
        schema = either(schema, schema_of(type->parts[i], definitions));
    return schema;
}

static json_t *schema_of(const wb_value_type *type, json_t *definitions) {
    switch (type->kind) {
    case WB_KIND_ANY:
        return wb_must(json_object());
    case WB_KIND_FLAG:
        return typed("boolean");
    case WB_KIND_TRUE:
        return wb_json_pack("{sb}", "const", true);
    case WB_KIND_NUMBER:
        return bounded("number", type->low, type->high);
    case WB_KIND_WHOLE:
        return bounded("integer", type->low, type->high);
    case WB_KIND_TEXT:
        return text_schema(type);
    case WB_KIND_WORD:
        return one_of_words(type->words);
    case WB_KIND_GAME:
        return game_schema();
    case WB_KIND_TIME:
        return time_schema(definitions);
    case WB_KIND_LENGTH:
        return length_schema(type->low);
    case WB_KIND_BEATS:
        return matching(BEATS_PATTERN);
    case WB_KIND_CURVE:
        return curve_schema(type->low, type->high, definitions);
    case WB_KIND_CHOICE:
        return choice_schema(definitions);
    case WB_KIND_RANGE:
        return either(pair_of(bounded("number", type->low, type->high),
                              bounded("number", type->low, type->high), false),
                      schema_of(WB_TRUE, definitions));
    case WB_KIND_PAIR:
        return pair_of(schema_of(type->parts[0], definitions), schema_of(type->parts[1], definitions),
                       type->allows_more);
    case WB_KIND_LIST:
        return list_of(schema_of(type->item, definitions), 0, type->most);
    case WB_KIND_ONE_OR_LIST:
        return either(schema_of(type->item, definitions),
                      list_of(schema_of(type->item, definitions), 0, type->most));
    case WB_KIND_OBJECT:
        return reference_to(type->name);
    case WB_KIND_NAME_MAP:
    case WB_KIND_NOTE_MAP:
        return map_schema(type, definitions);
    case WB_KIND_PROPERTIES:
        return properties_schema(definitions);
    case WB_KIND_EITHER:
        return either_schema(type, definitions);
    }
    return NULL;
}

static json_t *field_schema(const wb_game_field *game_field, json_t *definitions) {
    const wb_field *field = game_field->field;
    json_t *value = schema_of(field->type, definitions);
    if (field->need == WB_OPTIONAL && field->type->kind != WB_KIND_ANY)
        value = or_null(value);
    char *meaning = wb_meaning_of(game_field);
    json_t *schema = wb_json_pack("{ss}", "description", meaning);
    wb_free(meaning);
    json_object_update_new(schema, value);
    return schema;
}

static json_t *exactly_one_of(const wb_field *variants) {
    json_t *options = wb_must(json_array());
    for (const wb_field *field = variants; field->key; field++)
        json_array_append_new(options, wb_json_pack("{s[s]}", "required", field->key));
    return options;
}

static json_t *object_schema(const wb_value_type *type, json_t *definitions) {
    json_t *members = wb_must(json_object());
    json_t *required = wb_must(json_array());
    wb_field_list fields = wb_fields_in_any_game(type);
    json_t *required_by_a_game = wb_must(json_array());
    WB_EACH (item, &fields) {
        const wb_field *field = item->field;
        json_object_set_new(members, field->key, field_schema(item, definitions));
        if (field->need == WB_REQUIRED && wb_is_in_every_game(item))
            json_array_append_new(required, json_string(field->key));
        else if (field->need == WB_REQUIRED)
            json_array_append_new(required_by_a_game, wb_json_pack("{s[s]}", "required", field->key));
    }
    WB_CLEAR(&fields);
    if (!json_object_get(members, WB_NOTE_KEY))
        json_object_set_new(members, WB_NOTE_KEY, json_true());
    json_t *schema = wb_json_pack("{ss ss so sb}", "description", type->about, "type", "object", "properties",
                                  members, "additionalProperties", false);
    if (json_array_size(required))
        json_object_set(schema, "required", required);
    json_decref(required);
    if (json_array_size(required_by_a_game))
        json_object_set(schema, "anyOf", required_by_a_game);
    json_decref(required_by_a_game);
    if (type->noun)
        json_object_set_new(schema, "oneOf", exactly_one_of(type->groups[0]));
    return schema;
}

void wb_write_recipe_schema(wb_buffer *text) {
    json_t *schema = wb_json_pack("{ss ss ss}", "$schema", "https://json-schema.org/draft/2020-12/schema",
                                  "$comment", "Written by `make recipe-reference` from the tables of fields.",
                                  "title", "Warpbeat recipe");
    json_t *definitions = wb_must(json_object());
    wb_type_list objects = wb_recipe_objects();
    json_object_update_new(schema, object_schema(objects.items[0], definitions));
    for (size_t i = 1; i < objects.count; i++)
        json_decref(
            define(objects.items[i]->name, object_schema(objects.items[i], definitions), definitions));
    WB_CLEAR(&objects);
    json_object_set_new(schema, "$defs", definitions);
    wb_json_write_tidy(schema, text);
    json_decref(schema);
}
