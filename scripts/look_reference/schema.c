/* A look may give only part of an object that it extends, and null removes a key. So nothing is required, and
 * anything may be null. */
#include "base/json_write.h"
#include "scripts/look_reference/reference.h"
#include "viewer/look/compile.h"

static json_t *refer_to(const char *definition) {
    return wb_json_pack("{s:s+}", "$ref", "#/$defs/", definition);
}

static json_t *list_words(const char *const *words) {
    json_t *list = json_array();
    for (; *words; words++)
        json_array_append_new(list, json_string(*words));
    return wb_json_pack("{s:o}", "enum", list);
}

/* A text is a formula. */
static json_t *number_schema(const wb_look_key *key, const char *type) {
    return wb_json_pack("{s:[s,s], s:f, s:f}", "type", type, "string", "minimum", key->low, "maximum",
                        key->high);
}

static json_t *one_or_list(json_t *schema) {
    return wb_json_pack("{s:[O,{s:s, s:o}]}", "anyOf", schema, "type", "array", "items", schema);
}

static json_t *or_null(json_t *schema) {
    return wb_json_pack("{s:[o,{s:s}]}", "anyOf", schema, "type", "null");
}

static json_t *by_name(json_t *schema) {
    return wb_json_pack("{s:s, s:o}", "type", "object", "additionalProperties", or_null(schema));
}

static json_t *groups_schema(const wb_key_group *groups);

static json_t *key_schema(const wb_look_key *key) {
    switch (key->kind) {
    case WB_KEY_NUMBER:
        return wb_json_pack("{s:[o,o]}", "anyOf", number_schema(key, "number"), refer_to("node"));
    case WB_KEY_VECTOR:
        return refer_to("formula");
    case WB_KEY_PLAIN:
        return number_schema(key, "number");
    case WB_KEY_WHOLE:
        return number_schema(key, "integer");
    case WB_KEY_RANGE:
        return wb_json_pack("{s:s, s:o, s:i, s:i}", "type", "array", "items", number_schema(key, "number"),
                            "minItems", 2, "maxItems", 2);
    case WB_KEY_FLAG:
        return wb_json_pack("{s:s}", "type", "boolean");
    case WB_KEY_CHOICE:
        return list_words(key->choices);
    case WB_KEY_CHOICES:
        return one_or_list(list_words(key->choices));
    case WB_KEY_TEXT:
        return wb_json_pack("{s:s}", "type", "string");
    case WB_KEY_TEXTS:
    case WB_KEY_PROGRAM:
        return one_or_list(wb_json_pack("{s:s}", "type", "string"));
    case WB_KEY_MATERIAL:
        return refer_to("material");
    case WB_KEY_VALUES:
        return by_name(refer_to("value"));
    case WB_KEY_MATERIALS:
        return by_name(refer_to("material"));
    case WB_KEY_LIST:
        return wb_json_pack("{s:s, s:o}", "type", "array", "items", groups_schema(key->groups));
    case WB_KEY_BY_NAME:
        return by_name(groups_schema(key->groups));
    default:
        return groups_schema(key->groups);
    }
}

static json_t *closed_object(const char *about, json_t *properties) {
    json_object_set_new(properties, "about", wb_json_pack("{s:s}", "description", "A comment."));
    return wb_json_pack("{s:s, s:s, s:o, s:b}", "description", about, "type", "object", "properties",
                        properties, "additionalProperties", false);
}

static json_t *group_schema(const wb_key_group *group) {
    json_t *properties = json_object();
    if (group->kind_key)
        json_object_set_new(properties, group->kind_key, wb_json_pack("{s:s}", "const", group->name));
    for (const wb_look_key *key = group->keys; key->name; key++) {
        json_t *schema = or_null(key_schema(key));
        json_object_set_new(schema, "description", json_string(key->about));
        if (key->fallback)
            json_object_set_new(schema, "default", json_loads(key->fallback, JSON_DECODE_ANY, NULL));
        json_object_set_new(properties, key->name, schema);
    }
    return closed_object(group->about, properties);
}

static json_t *groups_schema(const wb_key_group *groups) {
    if (!groups->kind_key)
        return group_schema(groups);
    json_t *kinds = json_array();
    for (const wb_key_group *group = groups; group->name; group++)
        json_array_append_new(kinds, group_schema(group));
    return wb_json_pack("{s:o}", "anyOf", kinds);
}

static json_t *node_schema(void) {
    json_t *kinds = json_array();
    for (const wb_function *function = wb_functions; function->name; function++) {
        if (!function->about)
            continue;
        json_t *properties = wb_json_pack("{s:{s:s}}", "node", "const", function->name);
        for (int i = 0; i < wb_count_parameters(function); i++)
            json_object_set_new(properties, function->parameters[i].name, refer_to("formula"));
        json_array_append_new(kinds, closed_object(function->about, properties));
    }
    return wb_json_pack("{s:[s], s:o}", "required", "node", "anyOf", kinds);
}

static json_t *definitions(void) {
    json_t *vector = wb_json_pack("{s:s, s:o, s:i, s:i}", "type", "array", "items", refer_to("formula"),
                                  "minItems", 3, "maxItems", 3);
    json_t *formula = wb_json_pack("{s:[{s:[s,s,s]},o,o]}", "anyOf", "type", "number", "string", "boolean",
                                   vector, refer_to("node"));
    json_t *control = closed_object("A value with the ends of its slider.",
                                    wb_json_pack("{s:o, s:{s:s}, s:{s:s}}", "value", refer_to("formula"),
                                                 "min", "type", "number", "max", "type", "number"));
    json_t *nodes = by_name(refer_to("formula"));
    json_object_set_new(nodes, "required", wb_json_pack("[s]", "surface"));
    return wb_json_pack("{s:o, s:o, s:{s:[o,o]}, s:{s:[o,o]}}", "formula", formula, "node", node_schema(),
                        "value", "anyOf", refer_to("formula"), control, "material", "anyOf",
                        refer_to("formula"), nodes);
}

void wb_write_look_schema(wb_buffer *text) {
    json_t *schema =
        wb_json_pack("{s:s, s:s, s:s}", "$schema", "https://json-schema.org/draft/2020-12/schema", "$comment",
                     "Written by `make look-reference` from the tables of keys.", "title", "Warpbeat look");
    json_object_update_new(schema, group_schema(wb_look_group));
    json_object_set_new(schema, "$defs", definitions());
    wb_json_write_tidy(schema, text);
    json_decref(schema);
}
