/* Lua's values as JSON, and back. */
#ifndef WB_HOST_SCRIPT_VALUES_H
#define WB_HOST_SCRIPT_VALUES_H

#include <jansson.h>
#include <lua.h>

/* Raises a Lua error if the value on top of the stack is too large, or is not something that JSON can hold.
 */
json_t *wb_pop_json(lua_State *lua);

/* NULL becomes nil. */
void wb_push_json(lua_State *lua, json_t *json);

#endif
