/* Compiles the syntax of a formula, and calls of functions, into the graph. */
#ifndef WB_VIEWER_FORMULA_EXPRESSIONS_H
#define WB_VIEWER_FORMULA_EXPRESSIONS_H

#include "viewer/formula/compiler.h"

wb_value wb_compile_expression(wb_compiler *compiler, wb_name_scope *scope, const wb_syntax *syntax);
/* Reports a name that is no function's, or one that cannot be used in this scope, and returns NULL. */
const wb_function *wb_require_function(wb_compiler *compiler, const wb_name_scope *scope, const char *name);
/* An input of the type WB_ANY_TYPE is one that was not given. */
wb_value wb_compile_call(wb_compiler *compiler, wb_name_scope *scope, const wb_function *function,
                         const wb_value inputs[WB_MOST_OPERANDS]);

#endif
