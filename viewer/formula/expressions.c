#include "viewer/formula/expressions.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/text.h"
#include "viewer/formula/habits.h"

enum {
    MOST_OCTAVES = 6,
    COARSE_OCTAVES = 2, /* which a picture of low quality keeps */
    MOST_MULTIPLIED_POWER = 8,
};

/* Each octave is a little more than twice as fine, and moved, so that their lattices never line up. */
#define OCTAVE_SCALE 2.03F
#define OCTAVE_SHIFT 17.3F

static int built_in_constant(wb_compiler *compiler, float number) {
    return wb_add_operation(compiler,
                            (wb_operation){.opcode = WB_OP_CONSTANT, .number = number, .is_built_in = true});
}

/* Whether it was written as a whole number from 1 to `most`. */
static int plain_count(const wb_compiler *compiler, wb_value value, int most) {
    const wb_operation *operation = &compiler->graph.items[value.parts[0]];
    float number = operation->number;
    bool is_count = operation->opcode == WB_OP_CONSTANT && number >= 1 && number <= (float)most;
    return is_count && number == floorf(number) ? (int)number : 0;
}

/* A number goes with every part of a wider value. Beside a surface, a colour is the light that it gives. */
static wb_value apply_by_parts(wb_compiler *compiler, wb_opcode opcode, const wb_value *given) {
    int count = wb_opcodes[opcode].operand_count;
    wb_value result = {.type = WB_SCALAR};
    for (int i = 0; i < count; i++)
        result.type = WB_MAX(result.type, given[i].type);
    wb_value inputs[WB_MOST_OPERATION_OPERANDS] = {0};
    for (int i = 0; i < count; i++)
        inputs[i] = given[i].type == WB_SCALAR ? given[i] : wb_convert(compiler, given[i], result.type);

    for (int part = 0; part < (int)result.type; part++) {
        wb_operation operation = {.opcode = opcode};
        for (int i = 0; i < count; i++)
            operation.operands[i] = inputs[i].parts[inputs[i].type == WB_SCALAR ? 0 : part];
        result.parts[part] = wb_add_operation(compiler, operation);
    }
    return result;
}

static wb_value join(const wb_value *inputs, int count) {
    wb_value joined = {0};
    int length = 0;
    for (int i = 0; i < count; i++) {
        assert(length + inputs[i].type <= WB_SURFACE);
        memcpy(joined.parts + length, inputs[i].parts, inputs[i].type * sizeof *joined.parts);
        length += (int)inputs[i].type;
    }
    joined.type = (wb_formula_type)length;
    return joined;
}

/* The inputs' numbers are the last operands, and any before them are 0. */
static wb_value apply_by_channels(wb_compiler *compiler, const wb_function *function,
                                  const wb_value *inputs) {
    wb_value numbers = join(inputs, wb_count_parameters(function));
    wb_operation operation = {.opcode = function->opcode};
    int skipped = wb_opcodes[function->opcode].operand_count - (int)numbers.type;
    assert(skipped >= 0);
    memcpy(operation.operands + skipped, numbers.parts, numbers.type * sizeof *numbers.parts);

    wb_value result = {.type = function->result};
    for (int part = 0; part < (int)result.type; part++) {
        operation.slot = function->first_channel + part;
        result.parts[part] = wb_add_operation(compiler, operation);
    }
    return result;
}

static wb_value sum_octaves(wb_compiler *compiler, wb_value at, wb_value octave_count) {
    int octaves = plain_count(compiler, octave_count, MOST_OCTAVES);
    if (octaves == 0)
        return wb_compiler_fail(compiler, "the octaves must be a plain whole number from 1 to %d",
                                MOST_OCTAVES);
    /* The weights halve, and add up to 1. */
    float weight = 0.5F / (1 - ldexpf(1, -octaves));
    int sum = 0;
    for (int octave = 0; octave < octaves; octave++) {
        wb_operation noise = {.opcode = octave < COARSE_OCTAVES ? WB_OP_NOISE : WB_OP_FINE_NOISE};
        for (int part = 0; part < WB_VECTOR; part++) {
            noise.operands[part] = at.parts[part];
            int finer =
                wb_apply(compiler, WB_OP_MULTIPLY, at.parts[part], built_in_constant(compiler, OCTAVE_SCALE));
            at.parts[part] = wb_apply(compiler, WB_OP_ADD, finer, built_in_constant(compiler, OCTAVE_SHIFT));
        }
        int share = wb_apply(compiler, WB_OP_MULTIPLY, wb_add_operation(compiler, noise),
                             built_in_constant(compiler, weight));
        sum = wb_apply(compiler, WB_OP_ADD, sum, share);
        weight /= 2;
    }
    return (wb_value){WB_SCALAR, {sum}};
}

static wb_value draw_random(wb_compiler *compiler, wb_name_scope *scope, wb_value low, wb_value high) {
    wb_value shares = {.type = WB_MAX(low.type, high.type)};
    for (int part = 0; part < (int)shares.type; part++) {
        compiler->draws++;
        int draw = built_in_constant(compiler, (float)compiler->draws);
        wb_operation hash = {.opcode = WB_OP_HASH, .operands = {compiler->seed, compiler->tick, draw}};
        shares.parts[part] = wb_add_operation(compiler, hash);
    }
    const wb_value inputs[WB_MOST_OPERANDS] = {low, high, shares};
    return wb_compile_call(compiler, scope, wb_find_function("mix"), inputs);
}

/* A formula of our own, which has no mistakes. */
static wb_value compile_built_in(wb_compiler *compiler, wb_name_scope *scope, const char *formula) {
    wb_syntax_problem problem;
    wb_arena arena = {0};
    const wb_syntax *syntax = wb_parse_formula(formula, &arena, &problem);
    assert(!problem.failed);
    compiler->built_in_depth++;
    wb_value value = wb_compile_expression(compiler, scope, syntax);
    compiler->built_in_depth--;
    wb_arena_free(&arena);
    return value;
}

/* `parameters` has the function's inputs in order. */
static wb_value apply_function(wb_compiler *compiler, wb_name_scope *parameters, const wb_function *function,
                               const wb_value *inputs) {
    switch (function->method) {
    case WB_BY_PARTS:
        return apply_by_parts(compiler, function->opcode, inputs);
    case WB_BY_CHANNELS:
        return apply_by_channels(compiler, function, inputs);
    case WB_BY_OCTAVES:
        return sum_octaves(compiler, inputs[0], inputs[1]);
    case WB_BY_CHANCE:
        return draw_random(compiler, parameters, inputs[0], inputs[1]);
    case WB_BY_JOINING:
        return join(inputs, wb_count_parameters(function));
    default:
        return compile_built_in(compiler, parameters, function->formula);
    }
}

wb_value wb_compile_call(wb_compiler *compiler, wb_name_scope *scope, const wb_function *function,
                         const wb_value inputs[WB_MOST_OPERANDS]) {
    wb_name_scope parameters = {.outer = scope, .use = scope->use};
    while (parameters.outer && !parameters.outer->is_given)
        parameters.outer = parameters.outer->outer;

    wb_value complete[WB_MOST_OPERANDS] = {0};
    for (int i = 0; i < wb_count_parameters(function); i++) {
        const wb_parameter *parameter = &function->parameters[i];
        wb_value input = inputs[i];
        if (input.type == WB_ANY_TYPE && parameter->fallback)
            input = compile_built_in(compiler, &parameters, parameter->fallback);
        else if (input.type == WB_ANY_TYPE)
            input = wb_compiler_fail(compiler, "%s needs its \"%s\"", function->name, parameter->name);
        else if (parameter->type != WB_ANY_TYPE && input.type > parameter->type)
            input = wb_compiler_fail(compiler, "the \"%s\" of %s must be %s, not %s", parameter->name,
                                     function->name, wb_type_name(parameter->type), wb_type_name(input.type));
        complete[i] = wb_convert(compiler, input, parameter->type);
        wb_define(&parameters, parameter->name, complete[i]);
    }
    wb_value result = apply_function(compiler, &parameters, function, complete);
    WB_CLEAR(&parameters.names);
    return result;
}

static void fail_unknown_function(wb_compiler *compiler, const char *name) {
    WB_LIST(const char *) names = {0};
    for (const wb_function *function = wb_functions; function->name; function++)
        if (function->about)
            WB_PUSH(&names, function->name);
    WB_PUSH(&names, NULL);
    const char *advice = wb_advice_on(name, strlen(name));
    if (advice)
        wb_compiler_fail(compiler, "there is no function \"%s\"; %s", name, advice);
    else
        wb_compiler_fail(compiler, "there is no function \"%.60s\"%s", name,
                         wb_hint_for(name, names.items).text);
    WB_CLEAR(&names);
}

const wb_function *wb_require_function(wb_compiler *compiler, const wb_name_scope *scope, const char *name) {
    const wb_function *function = wb_find_function(name);
    if (!function) {
        fail_unknown_function(compiler, name);
        return NULL;
    }
    if (function->use == WB_ANYWHERE || function->use == scope->use)
        return function;
    if (function->use == WB_IN_MATERIAL)
        wb_compiler_fail(compiler, "%s can be used only in a material", name);
    else
        wb_compiler_fail(compiler, "%s can be used only in a particle program; elsewhere use hash", name);
    return NULL;
}

/* A small whole power is multiplied out. That is quicker, and right for a number below 0. */
static wb_value raise_to_power(wb_compiler *compiler, wb_value base, int power) {
    wb_value result = base;
    for (int factor = 1; factor < power; factor++)
        result = apply_by_parts(compiler, WB_OP_MULTIPLY, (const wb_value[]){result, base});
    return result;
}

/* Our own functions keep the place of the call, which is all that their user can see. */
static void move_to(wb_compiler *compiler, const wb_syntax *syntax) {
    if (compiler->built_in_depth == 0)
        compiler->place = syntax->place;
}

static wb_value compile_written_call(wb_compiler *compiler, wb_name_scope *scope, const wb_syntax *syntax,
                                     const wb_value operands[WB_MOST_OPERANDS]) {
    const wb_function *function = wb_require_function(compiler, scope, syntax->name);
    if (!function)
        return wb_constant(compiler, 0);
    int most = wb_count_parameters(function);
    if (syntax->operand_count > most)
        return wb_compiler_fail(compiler, "%s takes at most %d %s", syntax->name, most,
                                most == 1 ? "value" : "values");
    bool has_plain_power = strcmp(syntax->name, "^") == 0 && syntax->operands[1]->kind == WB_SYNTAX_NUMBER;
    int power = has_plain_power ? plain_count(compiler, operands[1], MOST_MULTIPLIED_POWER) : 0;
    if (power > 0)
        return raise_to_power(compiler, operands[0], power);
    return wb_compile_call(compiler, scope, function, operands);
}

static wb_value compile_vector(wb_compiler *compiler, const wb_value *operands, int count) {
    if (count != WB_VECTOR)
        return wb_compiler_fail(compiler, "a vector has three numbers, not %d", count);
    wb_value vector = {.type = WB_VECTOR};
    for (int part = 0; part < WB_VECTOR; part++)
        vector.parts[part] = wb_convert(compiler, operands[part], WB_SCALAR).parts[0];
    return vector;
}

static wb_value compile_with_operands(wb_compiler *compiler, wb_name_scope *scope, const wb_syntax *syntax,
                                      const wb_value operands[WB_MOST_OPERANDS]) {
    switch (syntax->kind) {
    case WB_SYNTAX_NUMBER:
        return wb_constant(compiler, syntax->number);
    case WB_SYNTAX_NAME:
        return wb_look_up(compiler, scope, syntax->name);
    case WB_SYNTAX_VECTOR:
        return compile_vector(compiler, operands, syntax->operand_count);
    case WB_SYNTAX_PART:
        if (operands[0].type != WB_VECTOR)
            return wb_compiler_fail(compiler, "%s has no x, y or z", wb_type_name(operands[0].type));
        return (wb_value){WB_SCALAR, {operands[0].parts[syntax->part]}};
    default:
        assert(syntax->kind == WB_SYNTAX_CALL);
        return compile_written_call(compiler, scope, syntax, operands);
    }
}

wb_value wb_compile_expression(wb_compiler *compiler, wb_name_scope *scope, const wb_syntax *syntax) {
    move_to(compiler, syntax);
    if (!wb_compiler_may_go_on(compiler))
        return (wb_value){.type = WB_SCALAR};
    compiler->depth++;
    wb_value operands[WB_MOST_OPERANDS] = {0};
    for (int i = 0; i < syntax->operand_count; i++)
        operands[i] = wb_compile_expression(compiler, scope, syntax->operands[i]);
    move_to(compiler, syntax);
    wb_value value = compile_with_operands(compiler, scope, syntax, operands);
    compiler->depth--;
    return value;
}
