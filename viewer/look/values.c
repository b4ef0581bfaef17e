#include "viewer/look/values.h"

#include "analyzer/analysis.h"
#include "viewer/formula/expressions.h"

static const char *const control_keys[] = {"value", "min", "max", NULL};

static bool is_control(const wb_json *json) {
    return json_is_object(json->value) && !json_object_get(json->value, "node");
}

static wb_value compile_value(wb_look_reader *reader, const wb_json *json, wb_formula_type type) {
    if (!is_control(json))
        return wb_compile_json(&reader->compiler, &reader->values, json, type);
    wb_refuse_unknown_keys(json, control_keys);
    double low = wb_json_number_or(json, "min", -1e9, 1e9, -1e9);
    wb_json_number_or(json, "max", low, 1e9, 1e9);
    wb_json value = wb_json_member(json, "value");
    return wb_compile_json(&reader->compiler, &reader->values, &value, type);
}

/* Each entry of "sections" moves the value toward its own by the entry's weight. The weights add up to 1 at
 * most, so a change from one entry to another does not pass through the look's own value. */
static wb_value vary_by_section(wb_look_reader *reader, const char *name, wb_value usual) {
    wb_compiler *compiler = &reader->compiler;
    wb_json variants = wb_json_member(reader->root, "sections");
    size_t count = wb_json_length(&variants, WB_MOST_VARIANTS);
    wb_value value = usual;
    for (size_t i = 0; i < count; i++) {
        wb_json variant = wb_json_item(&variants, i);
        wb_json changes = wb_json_member(&variant, "values");
        wb_json change = wb_json_member(&changes, name);
        if (!change.value)
            continue;
        wb_value changed = compile_value(reader, &change, usual.type);
        int slot = WB_SHARED_SLOT(variant_weights) + (int)i;
        int weight = wb_read_slots(compiler, WB_OP_SHARED, slot, WB_SCALAR).parts[0];
        for (int part = 0; part < (int)usual.type; part++) {
            int difference = wb_apply(compiler, WB_OP_SUBTRACT, changed.parts[part], usual.parts[part]);
            int weighted = wb_apply(compiler, WB_OP_MULTIPLY, difference, weight);
            value.parts[part] = wb_apply(compiler, WB_OP_ADD, value.parts[part], weighted);
        }
    }
    return value;
}

static wb_value define(wb_compiler *compiler, wb_name_scope *scope, const wb_json *json) {
    wb_look_reader *reader = (wb_look_reader *)compiler;
    if (scope != &reader->values)
        return wb_compile_json(compiler, scope, json, WB_ANY_TYPE);
    return vary_by_section(reader, json->key, compile_value(reader, json, WB_ANY_TYPE));
}

static void read_section_name(const wb_json *json, wb_variant *variant) {
    const char *name = wb_json_text(json, NULL);
    size_t length = strlen(name);
    bool is_label = length > 0 && length <= 2;
    if (!is_label && wb_name_index(name, wb_section_role_names) < 0)
        wb_json_fail(json, "\"%.40s\" is no label, such as A, and no role%s", name,
                     wb_hint_for(name, wb_section_role_names).text);
    WB_PUSH(&variant->names, wb_copy_text(name));
}

static void check_changed_names(const wb_look_reader *reader, const wb_json *changes) {
    if (!wb_json_is_object(changes))
        return;
    WB_LIST(const char *) names = {0};
    WB_EACH (definition, &reader->values.names)
        WB_PUSH(&names, definition->name);
    WB_PUSH(&names, NULL);
    const char *name;
    json_t *value;
    json_object_foreach (changes->value, name, value) {
        wb_json change = wb_json_member(changes, name);
        if (!wb_find_definition(&reader->values, name))
            wb_json_fail(&change, "the look has no such value%s", wb_hint_for(name, names.items).text);
    }
    WB_CLEAR(&names);
}

static wb_variant read_variant(wb_look_reader *reader, const wb_json *json) {
    wb_variant variant = {0};
    wb_read_keys(reader, json, wb_variant_group, &variant);
    wb_json when = wb_json_member(json, "when");
    if (!json_is_array(when.value))
        read_section_name(&when, &variant);
    for (size_t i = 0; i < json_array_size(when.value); i++) {
        wb_json item = wb_json_item(&when, i);
        read_section_name(&item, &variant);
    }

    wb_json changes = wb_json_member(json, "values");
    if (changes.value && wb_json_member(json, "look").value)
        wb_json_fail(json, "give either \"values\" or \"look\"; to change another look's values, extend it");
    check_changed_names(reader, &changes);
    return variant;
}

void wb_read_values(wb_look_reader *reader, wb_look *look) {
    wb_compiler *compiler = &reader->compiler;
    compiler->define = define;
    reader->given = (wb_name_scope){.is_given = true};
    reader->values = (wb_name_scope){.outer = &reader->given};
    wb_define_given_names(compiler, &reader->given, WB_OP_SHARED, wb_shared_names);
    wb_define(&reader->given, "pi", wb_constant(compiler, (float)M_PI));

    wb_json values = wb_json_member(reader->root, "values");
    const char *name;
    json_t *json;
    json_object_foreach (wb_json_is_object(&values) ? values.value : NULL, name, json) {
        wb_json value = wb_json_member(&values, name);
        if (value.value)
            wb_define_later(compiler, &reader->values, name, &value);
    }
    wb_json variants = wb_json_member(reader->root, "sections");
    size_t count = wb_json_length(&variants, WB_MOST_VARIANTS);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&variants, i);
        wb_variant variant = read_variant(reader, &item);
        WB_PUSH(&look->variants, variant);
    }

    wb_finish_scope(compiler, &reader->values);
}

void wb_list_values(wb_look_reader *reader, wb_look *look) {
    WB_EACH (definition, &reader->values.names) {
        wb_named_setting value = {
            .name = definition->name,
            .type = definition->value.type,
            .setting = wb_add_setting(reader, definition->value),
            .is_used = definition->is_used,
        };
        WB_PUSH(&look->values, value);
    }
}
