/* The syntax of formulas, and of the particle programs that are made of them. docs/look-keys.md describes it.
 */
#ifndef WB_VIEWER_FORMULA_SYNTAX_H
#define WB_VIEWER_FORMULA_SYNTAX_H

#include "base/arena.h"
#include "base/error.h"
#include "viewer/formula/tokens.h"

enum { WB_MOST_OPERANDS = 4 };

typedef enum {
    WB_SYNTAX_NUMBER,
    WB_SYNTAX_NAME,
    WB_SYNTAX_VECTOR, /* of three operands */
    WB_SYNTAX_PART,   /* of its operand, as in "position.y" */
    WB_SYNTAX_CALL,   /* of a function, or of an operator by its symbol */
    /* The rest are statements. */
    WB_SYNTAX_ASSIGN, /* its operand to the name, or to a part of that */
    WB_SYNTAX_IF,     /* the operands are the condition, the statements, and those after "else" */
    WB_SYNTAX_REPEAT, /* its operand's statements `number` times; the name counts the turns, and may be NULL
                       */
} wb_syntax_kind;

enum { WB_WHOLE_VALUE = -1 };

typedef struct wb_syntax {
    wb_syntax_kind kind;
    wb_text_place place;
    float number;
    const char *name;
    int part; /* 0 to 2, or WB_WHOLE_VALUE */
    const struct wb_syntax *operands[WB_MOST_OPERANDS];
    int operand_count;
    const struct wb_syntax *next; /* statement */
} wb_syntax;

typedef struct {
    bool failed;
    wb_text_place place;
    wb_error error;
} wb_syntax_problem;

/* The tree lives in the arena, and means nothing if there is a problem. */
const wb_syntax *wb_parse_formula(const char *text, wb_arena *arena, wb_syntax_problem *problem);
/* Returns the first statement, or NULL if there are none. */
const wb_syntax *wb_parse_statements(const char *text, wb_arena *arena, wb_syntax_problem *problem);

#endif
