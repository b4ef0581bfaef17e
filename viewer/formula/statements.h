/* Compiles a particle program: assignments, branches and loops. */
#ifndef WB_VIEWER_FORMULA_STATEMENTS_H
#define WB_VIEWER_FORMULA_STATEMENTS_H

#include "viewer/formula/compiler.h"

/* The JSON is a text, a list of lines, or absent. The program may change and add to the names of `variables`,
 * which afterwards have the values that it leaves. */
void wb_compile_statements(wb_compiler *compiler, wb_name_scope *variables, const wb_json *json);

#endif
