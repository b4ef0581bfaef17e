/* Compiles what a look's JSON may hold in place of a number: a formula, a vector of three, or a node. */
#ifndef WB_VIEWER_FORMULA_NODES_H
#define WB_VIEWER_FORMULA_NODES_H

#include "viewer/formula/compiler.h"

wb_value wb_compile_json(wb_compiler *compiler, wb_name_scope *scope, const wb_json *json,
                         wb_formula_type type);

/* Adds a name that is compiled from its JSON when it is first used. The JSON's parents must last until then.
 */
void wb_define_later(wb_compiler *compiler, wb_name_scope *scope, const char *name, const wb_json *json);
/* Compiles those that nothing has used, so that their mistakes are found too. */
void wb_finish_scope(wb_compiler *compiler, wb_name_scope *scope);

/* Reports a member of an object that is not in a list that ends with NULL. Any object may have an "about". */
void wb_refuse_unknown_keys(const wb_json *object, const char *const *keys);

#endif
