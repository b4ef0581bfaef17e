/* What the parts of the compiler share: values, the names in scope, and the graph that is being built. Like
 * the JSON reader that it reports to, it keeps the first mistake and then answers with zeros. */
#ifndef WB_VIEWER_FORMULA_COMPILER_H
#define WB_VIEWER_FORMULA_COMPILER_H

#include "base/json_read.h"
#include "viewer/formula/functions.h"

/* Each part is an operation of the graph. */
typedef struct {
    wb_formula_type type;
    int parts[WB_SURFACE];
} wb_value;

/* A name that is defined in JSON is compiled when it is first used, so that names may come in any order. */
typedef enum { WB_NAME_READY, WB_NAME_WAITING, WB_NAME_COMPILING } wb_name_state;

typedef struct {
    const char *name;
    wb_value value;
    wb_name_state state;
    wb_json json; /* its definition, until it is ready */
    bool is_used; /* by a formula */
} wb_definition;

typedef struct wb_name_scope {
    struct wb_name_scope *outer;
    wb_formula_use use;
    bool is_given; /* by Warpbeat, so that our own functions may use its names */
    WB_LIST(wb_definition) names;
} wb_name_scope;

typedef struct wb_compiler {
    wb_graph graph;
    wb_arena arena;
    wb_json_reader *reader;

    /* What is being compiled, for messages. */
    const wb_json *json;
    wb_text_place place; /* in its text; line 0 if it has none */
    const wb_definition *definition;

    int depth;
    int work;           /* a count of the syntax that has been compiled, which loops multiply */
    int built_in_depth; /* above 0 inside one of our own functions */
    /* random() hashes these two with the number of its draw. */
    int seed, tick;
    int draws;

    /* Compiles a waiting name. */
    wb_value (*define)(struct wb_compiler *compiler, wb_name_scope *scope, const wb_json *json);
} wb_compiler;

/* Operation 0 of its graph is the constant 0. */
wb_compiler wb_compiler_create(wb_json_reader *reader);
void wb_compiler_free(wb_compiler *compiler);

/* Reports a mistake at the place that is being compiled, and returns the number 0. */
wb_value wb_compiler_fail(wb_compiler *compiler, const char *format, ...) WB_PRINTF(2);
/* Counts a piece of work, and returns false if there has been too much, or a mistake. */
bool wb_compiler_may_go_on(wb_compiler *compiler);

int wb_add_operation(wb_compiler *compiler, wb_operation operation);
int wb_apply(wb_compiler *compiler, wb_opcode opcode, int first, int second);
wb_value wb_constant(wb_compiler *compiler, float number);
/* Reads consecutive slots. The opcode is WB_OP_SHARED or WB_OP_INPUT. */
wb_value wb_read_slots(wb_compiler *compiler, wb_opcode opcode, int first_slot, wb_formula_type type);

const char *wb_type_name(wb_formula_type type);
/* A number serves as a vector, and either as a surface that gives that light. Anything else is a mistake. */
wb_value wb_convert(wb_compiler *compiler, wb_value value, wb_formula_type type);

void wb_define(wb_name_scope *scope, const char *name, wb_value value);
/* In that scope alone. NULL if it is not there. */
wb_definition *wb_find_definition(const wb_name_scope *scope, const char *name);
/* Compiles it if it is waiting. `scope` is the one that holds it. */
wb_value wb_value_of(wb_compiler *compiler, wb_name_scope *scope, wb_definition *definition);
/* The same for the nearest definition of a name, which is then used. */
wb_value wb_look_up(wb_compiler *compiler, wb_name_scope *scope, const char *name);

#endif
