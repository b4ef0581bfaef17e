/* Both sides of a branch are always run. An assignment inside one chooses between the new value and the old
 * by the branch's condition, so that the machine can run many particles in step. */
#include "viewer/formula/statements.h"

#include "base/text.h"
#include "viewer/formula/expressions.h"

enum { ALWAYS = -1, MOST_LINES = 500, MOST_VARIABLES = 128 };

static int select_by(wb_compiler *compiler, int condition, int if_true, int if_false) {
    if (condition == ALWAYS)
        return if_true;
    return wb_add_operation(
        compiler, (wb_operation){.opcode = WB_OP_SELECT, .operands = {condition, if_true, if_false}});
}

static bool is_given(const wb_name_scope *scope, const char *name) {
    for (; scope; scope = scope->outer)
        if (scope->is_given && wb_find_definition(scope, name))
            return true;
    return false;
}

static bool check_new_variable(wb_compiler *compiler, const wb_name_scope *variables, const char *name) {
    if (is_given(variables, name))
        wb_compiler_fail(compiler, "\"%s\" is given to the program, and cannot be changed", name);
    else if (variables->names.count >= MOST_VARIABLES)
        wb_compiler_fail(compiler, "a program may have only %d names", MOST_VARIABLES);
    return !compiler->reader->failed;
}

static void compile_assignment(wb_compiler *compiler, wb_name_scope *variables, const wb_syntax *statement,
                               int condition) {
    wb_value assigned = wb_compile_expression(compiler, variables, statement->operands[0]);
    compiler->place = statement->place;
    const wb_definition *known = wb_find_definition(variables, statement->name);
    if (!known && !check_new_variable(compiler, variables, statement->name))
        return;

    bool is_whole = statement->part == WB_WHOLE_VALUE;
    wb_value value = known ? known->value : (wb_value){.type = is_whole ? assigned.type : WB_VECTOR};
    if (is_whole) {
        assigned = wb_convert(compiler, assigned, value.type);
        for (int part = 0; part < (int)value.type; part++)
            value.parts[part] = select_by(compiler, condition, assigned.parts[part], value.parts[part]);
    } else if (value.type == WB_VECTOR) {
        int number = wb_convert(compiler, assigned, WB_SCALAR).parts[0];
        value.parts[statement->part] = select_by(compiler, condition, number, value.parts[statement->part]);
    } else {
        wb_compiler_fail(compiler, "\"%s\" is a number, so it has no x, y or z", statement->name);
    }
    wb_define(variables, statement->name, value);
}

static void compile_list(wb_compiler *compiler, wb_name_scope *variables, const wb_syntax *first,
                         int condition);

static void compile_if(wb_compiler *compiler, wb_name_scope *variables, const wb_syntax *statement,
                       int condition) {
    wb_value test = wb_compile_expression(compiler, variables, statement->operands[0]);
    int holds = wb_convert(compiler, test, WB_SCALAR).parts[0];
    int fails = wb_apply(compiler, WB_OP_EQUAL, holds, 0);
    compile_list(compiler, variables, statement->operands[1], select_by(compiler, condition, holds, 0));
    compile_list(compiler, variables, statement->operands[2], select_by(compiler, condition, fails, 0));
}

static void compile_repeat(wb_compiler *compiler, wb_name_scope *variables, const wb_syntax *statement,
                           int condition) {
    const char *counter = statement->name;
    const wb_definition *known = counter ? wb_find_definition(variables, counter) : NULL;
    if (known && known->value.type != WB_SCALAR)
        wb_compiler_fail(compiler, "\"%s\" is a vector, so it cannot count the turns", counter);
    else if (counter && !known)
        check_new_variable(compiler, variables, counter);

    for (int turn = 0; turn < (int)statement->number && wb_compiler_may_go_on(compiler); turn++) {
        if (counter)
            wb_define(variables, counter, wb_constant(compiler, (float)turn));
        compile_list(compiler, variables, statement->operands[0], condition);
    }
}

static void compile_list(wb_compiler *compiler, wb_name_scope *variables, const wb_syntax *first,
                         int condition) {
    for (const wb_syntax *statement = first; statement; statement = statement->next) {
        compiler->place = statement->place;
        if (!wb_compiler_may_go_on(compiler))
            return;
        if (statement->kind == WB_SYNTAX_IF)
            compile_if(compiler, variables, statement, condition);
        else if (statement->kind == WB_SYNTAX_REPEAT)
            compile_repeat(compiler, variables, statement, condition);
        else
            compile_assignment(compiler, variables, statement, condition);
    }
}

static void join_lines(const wb_json *json, wb_buffer *text) {
    wb_append_text(text, "");
    if (!json_is_array(json->value)) {
        wb_append_text(text, wb_json_text_or(json, NULL, ""));
        return;
    }
    size_t count = wb_json_length(json, MOST_LINES);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(json, i);
        const char *line = wb_json_text(&item, NULL);
        if (strchr(line, '\n'))
            wb_json_fail(&item, "each text of the list is one line");
        wb_append_format(text, "%s%s", i > 0 ? "\n" : "", line);
    }
}

void wb_compile_statements(wb_compiler *compiler, wb_name_scope *variables, const wb_json *json) {
    wb_buffer text = {0};
    join_lines(json, &text);
    wb_syntax_problem problem;
    const wb_syntax *first = wb_parse_statements(text.items, &compiler->arena, &problem);
    WB_CLEAR(&text);

    const wb_json *outer_json = compiler->json;
    compiler->json = json;
    compiler->place = problem.place;
    if (problem.failed)
        wb_compiler_fail(compiler, "%s", problem.error.message);
    else
        compile_list(compiler, variables, first, ALWAYS);
    compiler->json = outer_json;
    compiler->place = (wb_text_place){0};
}
