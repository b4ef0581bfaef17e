#include "viewer/formula/nodes.h"

#include <float.h>

#include "base/text.h"
#include "viewer/formula/expressions.h"

enum { MOST_NAMES = 256 }; /* in one scope, which is searched from end to end */

void wb_refuse_unknown_keys(const wb_json *object, const char *const *keys) {
    const char *key;
    json_t *value;
    json_object_foreach (object->value, key, value) {
        if (wb_word_index(key, keys) >= 0 || strcmp(key, "about") == 0)
            continue;
        wb_json member = wb_json_member(object, key);
        wb_json_fail(&member, "there is no such key%s", wb_hint_for(key, keys).text);
    }
}

static wb_value compile_formula(wb_compiler *compiler, wb_name_scope *scope, const char *text) {
    wb_syntax_problem problem;
    const wb_syntax *syntax = wb_parse_formula(text, &compiler->arena, &problem);
    if (!problem.failed)
        return wb_compile_expression(compiler, scope, syntax);
    compiler->place = problem.place;
    return wb_compiler_fail(compiler, "%s", problem.error.message);
}

static wb_value compile_vector(wb_compiler *compiler, wb_name_scope *scope, const wb_json *json) {
    if (json_array_size(json->value) != WB_VECTOR)
        return wb_compiler_fail(compiler, "a vector has three numbers, not %zu",
                                json_array_size(json->value));
    wb_value vector = {.type = WB_VECTOR};
    for (size_t part = 0; part < WB_VECTOR; part++) {
        wb_json item = wb_json_item(json, part);
        vector.parts[part] = wb_compile_json(compiler, scope, &item, WB_SCALAR).parts[0];
    }
    return vector;
}

static wb_value compile_node(wb_compiler *compiler, wb_name_scope *scope, const wb_json *json) {
    const char *kind = wb_json_text(json, "node");
    const wb_function *function =
        compiler->reader->failed ? NULL : wb_require_function(compiler, scope, kind);
    if (!function)
        return wb_constant(compiler, 0);

    const char *keys[WB_MOST_OPERANDS + 2] = {"node"};
    for (int i = 0; i < wb_count_parameters(function); i++)
        keys[i + 1] = function->parameters[i].name;
    wb_refuse_unknown_keys(json, keys);

    wb_value inputs[WB_MOST_OPERANDS] = {0};
    for (int i = 0; i < wb_count_parameters(function); i++) {
        wb_json input = wb_json_member(json, function->parameters[i].name);
        if (input.value)
            inputs[i] = wb_compile_json(compiler, scope, &input, function->parameters[i].type);
    }
    return wb_compile_call(compiler, scope, function, inputs);
}

static wb_value compile_any(wb_compiler *compiler, wb_name_scope *scope, const wb_json *json) {
    if (!wb_json_require(json) || !wb_compiler_may_go_on(compiler))
        return (wb_value){.type = WB_SCALAR};
    if (json_is_string(json->value))
        return compile_formula(compiler, scope, json_string_value(json->value));
    if (json_is_array(json->value))
        return compile_vector(compiler, scope, json);
    if (json_is_object(json->value))
        return compile_node(compiler, scope, json);
    if (json_is_boolean(json->value))
        return wb_constant(compiler, json_is_true(json->value) ? 1 : 0);
    return wb_constant(compiler, (float)wb_json_number(json, NULL, -FLT_MAX, FLT_MAX));
}

wb_value wb_compile_json(wb_compiler *compiler, wb_name_scope *scope, const wb_json *json,
                         wb_formula_type type) {
    const wb_json *outer_json = compiler->json;
    wb_text_place outer_place = compiler->place;
    compiler->json = json;
    compiler->place = (wb_text_place){0};
    compiler->depth++;

    wb_value value = compile_any(compiler, scope, json);
    compiler->place = (wb_text_place){0};
    value = wb_convert(compiler, value, type);

    compiler->depth--;
    compiler->json = outer_json;
    compiler->place = outer_place;
    return value;
}

void wb_define_later(wb_compiler *compiler, wb_name_scope *scope, const char *name, const wb_json *json) {
    if (!wb_is_formula_name(name))
        wb_json_fail(json, "a name has only letters, digits and _, and does not start with a digit");
    else if (scope->names.count == MOST_NAMES)
        wb_json_fail(json, "there may be only %d names here", MOST_NAMES);
    if (!compiler->reader->failed)
        WB_PUSH(&scope->names, (wb_definition){.name = name, .state = WB_NAME_WAITING, .json = *json});
}

void wb_finish_scope(wb_compiler *compiler, wb_name_scope *scope) {
    WB_EACH (definition, &scope->names)
        wb_value_of(compiler, scope, definition);
}
