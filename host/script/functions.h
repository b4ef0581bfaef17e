/* What C gives to prelude.lua, which builds the functions of docs/scripts.md from it. */
#ifndef WB_HOST_SCRIPT_FUNCTIONS_H
#define WB_HOST_SCRIPT_FUNCTIONS_H

#include <lua.h>

#include "generator/compile.h"

/* Of Lua's memory, and of each kind of thing that a script places. */
#define WB_SCRIPT_BYTES ((size_t)64 << 20U)

/* Runs the script to its end, and writes its layer of the recipe as JSON. It frees nothing, since its process
 * ends next. */
bool wb_interpret_script(lua_State *lua, const wb_recipe_files *files, wb_buffer *layer, wb_error *error);

/* The line of the user's script that is running, or 0. */
int wb_script_line(lua_State *lua);

#endif
