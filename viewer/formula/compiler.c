#include "viewer/formula/compiler.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "viewer/formula/habits.h"

/* These bound the time and the stack that any file can take. A built-in look needs under a tenth of each. */
enum { MOST_OPERATIONS = 60000, MOST_WORK = 400000, DEEPEST_RECURSION = 400 };

static const wb_value zero = {.type = WB_SCALAR};

wb_compiler wb_compiler_create(wb_json_reader *reader) {
    wb_compiler compiler = {.reader = reader};
    WB_PUSH(&compiler.graph, (wb_operation){.opcode = WB_OP_CONSTANT, .is_built_in = true});
    return compiler;
}

void wb_compiler_free(wb_compiler *compiler) {
    WB_CLEAR(&compiler->graph);
    wb_arena_free(&compiler->arena);
}

wb_value wb_compiler_fail(wb_compiler *compiler, const char *format, ...) {
    char message[sizeof compiler->reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    const wb_json *json = compiler->json;
    wb_text_place place = compiler->place;
    assert(json);
    if (place.line == 0) {
        wb_json_fail(json, "%s", message);
    } else if (json_is_array(json->value)) {
        wb_json line = wb_json_item(json, (size_t)place.line - 1);
        wb_json_fail(&line, "column %d: %s", place.column, message);
    } else if (place.line > 1) {
        wb_json_fail(json, "line %d, column %d: %s", place.line, place.column, message);
    } else {
        wb_json_fail(json, "column %d: %s", place.column, message);
    }
    return zero;
}

bool wb_compiler_may_go_on(wb_compiler *compiler) {
    if (compiler->reader->failed)
        return false;
    compiler->work++;
    if (compiler->work > MOST_WORK || compiler->graph.count > MOST_OPERATIONS)
        wb_compiler_fail(compiler, "the look has grown too large here; use fewer formulas or repeats");
    else if (compiler->depth > DEEPEST_RECURSION)
        wb_compiler_fail(compiler, "too long a chain of formulas leads here");
    return !compiler->reader->failed;
}

int wb_add_operation(wb_compiler *compiler, wb_operation operation) {
    /* Only a shader can read the cover, so it is never worked out beforehand. */
    operation.varies = operation.opcode == WB_OP_INPUT || operation.opcode == WB_OP_COVER;
    for (int i = 0; i < wb_opcodes[operation.opcode].operand_count; i++) {
        assert((size_t)operation.operands[i] < compiler->graph.count);
        if (compiler->graph.items[operation.operands[i]].varies)
            operation.varies = true;
    }
    WB_PUSH(&compiler->graph, operation);
    return (int)compiler->graph.count - 1;
}

int wb_apply(wb_compiler *compiler, wb_opcode opcode, int first, int second) {
    assert(wb_opcodes[opcode].operand_count == 2);
    return wb_add_operation(compiler, (wb_operation){.opcode = opcode, .operands = {first, second}});
}

wb_value wb_constant(wb_compiler *compiler, float number) {
    wb_operation constant = {
        .opcode = WB_OP_CONSTANT, .number = number, .is_built_in = compiler->built_in_depth > 0};
    return (wb_value){WB_SCALAR, {wb_add_operation(compiler, constant)}};
}

wb_value wb_read_slots(wb_compiler *compiler, wb_opcode opcode, int first_slot, wb_formula_type type) {
    assert(opcode == WB_OP_SHARED || opcode == WB_OP_INPUT);
    wb_value value = {.type = type};
    for (int part = 0; part < (int)type; part++)
        value.parts[part] =
            wb_add_operation(compiler, (wb_operation){.opcode = opcode, .slot = first_slot + part});
    return value;
}

const char *wb_type_name(wb_formula_type type) {
    if (type == WB_SCALAR)
        return "a number";
    return type == WB_VECTOR ? "a vector or a colour" : "a surface";
}

wb_value wb_convert(wb_compiler *compiler, wb_value value, wb_formula_type type) {
    if (type == WB_ANY_TYPE || value.type == type)
        return value;
    wb_value converted = {.type = type};
    if (value.type > type) {
        wb_compiler_fail(compiler, "this is %s, where %s is needed", wb_type_name(value.type),
                         wb_type_name(type));
        return converted;
    }
    int first = type == WB_SURFACE ? WB_SURFACE_EMISSION : 0;
    for (int part = 0; part < WB_VECTOR; part++)
        converted.parts[first + part] = value.parts[value.type == WB_SCALAR ? 0 : part];
    return converted;
}

void wb_define(wb_name_scope *scope, const char *name, wb_value value) {
    wb_definition *known = wb_find_definition(scope, name);
    if (known)
        *known = (wb_definition){.name = name, .value = value, .is_used = known->is_used};
    else
        WB_PUSH(&scope->names, (wb_definition){.name = name, .value = value});
}

wb_definition *wb_find_definition(const wb_name_scope *scope, const char *name) {
    WB_EACH (definition, &scope->names)
        if (strcmp(definition->name, name) == 0)
            return definition;
    return NULL;
}

static wb_value fail_unknown(wb_compiler *compiler, const wb_name_scope *scope, const char *name) {
    WB_LIST(const char *) names = {0};
    for (; scope; scope = scope->outer)
        WB_EACH (definition, &scope->names)
            if (definition != compiler->definition)
                WB_PUSH(&names, definition->name);
    WB_PUSH(&names, NULL);
    const char *advice = wb_advice_on(name, strlen(name));
    if (wb_find_function(name))
        wb_compiler_fail(compiler, "\"%s\" is a function, so it needs brackets after it", name);
    else if (advice)
        wb_compiler_fail(compiler, "nothing here is called \"%s\"; %s", name, advice);
    else
        wb_compiler_fail(compiler, "nothing here is called \"%.60s\"%s", name,
                         wb_hint_for(name, names.items).text);
    WB_CLEAR(&names);
    return zero;
}

wb_value wb_value_of(wb_compiler *compiler, wb_name_scope *scope, wb_definition *definition) {
    if (definition->state == WB_NAME_COMPILING)
        return wb_compiler_fail(compiler, "\"%s\" depends on itself", definition->name);
    if (definition->state == WB_NAME_WAITING) {
        const wb_definition *user = compiler->definition;
        compiler->definition = definition;
        definition->state = WB_NAME_COMPILING;
        definition->value = compiler->define(compiler, scope, &definition->json);
        definition->state = WB_NAME_READY;
        compiler->definition = user;
    }
    return definition->value;
}

/* In its own definition a name means what it meant before, so a node "glow" can use the value "glow". */
wb_value wb_look_up(wb_compiler *compiler, wb_name_scope *scope, const char *name) {
    bool is_own_name = false;
    for (wb_name_scope *holder = scope; holder; holder = holder->outer) {
        wb_definition *definition = wb_find_definition(holder, name);
        if (definition && definition != compiler->definition) {
            definition->is_used = true;
            return wb_value_of(compiler, holder, definition);
        }
        is_own_name = is_own_name || definition;
    }
    if (is_own_name)
        return wb_compiler_fail(compiler, "\"%s\" depends on itself", name);
    return fail_unknown(compiler, scope, name);
}
