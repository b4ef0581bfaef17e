#include "host/script/values.h"

#include <lauxlib.h>

#include "base/text.h"

/* A table may hold itself, or one long text many times over, and JSON is made outside Lua's limit on memory.
 * So depth and size are bounded, with a text counting as one value for each so many bytes. */
enum { DEEPEST_TABLE = 16, MOST_VALUES = 100000, BYTES_TO_A_VALUE = 16 };

/* A table's conversion has its key, its value and a spare on the stack. */
enum { SLOTS_FOR_A_TABLE = 4 };

typedef struct {
    lua_State *lua;
    size_t values; /* so far */
} converter;

static json_t *pop_value(converter *self, int depth);

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* A list has none. They are sorted, since Lua's own order changes from run to run. */
static wb_texts text_keys(lua_State *lua, bool is_list) {
    wb_texts keys = {0};
    lua_pushnil(lua);
    while (lua_next(lua, -2)) {
        bool is_text = lua_type(lua, -2) == LUA_TSTRING;
        if (is_text == is_list)
            luaL_error(lua, "a table must be a list or have only text keys");
        if (is_text)
            WB_PUSH(&keys, wb_copy_text(lua_tostring(lua, -2)));
        lua_pop(lua, 1);
    }
    wb_sort((void *)keys.items, keys.count, sizeof(char *), compare_keys);
    return keys;
}

static json_t *table_to_json(converter *self, int depth) {
    lua_State *lua = self->lua;
    luaL_checkstack(lua, SLOTS_FOR_A_TABLE, NULL);
    lua_Integer length = (lua_Integer)lua_rawlen(lua, -1);
    json_t *json = length ? json_array() : json_object();
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(lua, -1, i);
        json_array_append_new(json, pop_value(self, depth + 1));
    }
    wb_texts keys = text_keys(lua, length > 0);
    WB_EACH (key, &keys) {
        lua_pushstring(lua, *key);
        lua_rawget(lua, -2);
        int status = json_object_set_new(json, *key, pop_value(self, depth + 1));
        if (status != 0)
            luaL_error(lua, "text must be UTF-8");
    }
    wb_texts_free(&keys);
    return json;
}

/* NULL if JSON cannot hold it. */
static json_t *value_to_json(converter *self, int depth) {
    lua_State *lua = self->lua;
    switch (lua_type(lua, -1)) {
    case LUA_TTABLE:
        return table_to_json(self, depth);
    case LUA_TSTRING:
        return json_string(lua_tostring(lua, -1));
    case LUA_TBOOLEAN:
        return json_boolean(lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        return lua_isinteger(lua, -1) ? json_integer(lua_tointeger(lua, -1))
                                      : json_real(lua_tonumber(lua, -1));
    default:
        return NULL;
    }
}

static json_t *pop_value(converter *self, int depth) {
    lua_State *lua = self->lua;
    int type = lua_type(lua, -1);
    self->values++;
    if (type == LUA_TSTRING)
        self->values += lua_rawlen(lua, -1) / BYTES_TO_A_VALUE;
    if (depth > DEEPEST_TABLE || self->values > MOST_VALUES)
        luaL_error(lua, "a table is too large or too deep, or holds itself");
    json_t *json = value_to_json(self, depth);
    if (!json)
        luaL_error(lua, "a level holds only tables, UTF-8 text, booleans and finite numbers, not this %s",
                   lua_typename(lua, type));
    lua_pop(lua, 1);
    return json;
}

json_t *wb_pop_json(lua_State *lua) {
    converter self = {.lua = lua};
    return pop_value(&self, 0);
}

static void push_table(lua_State *lua, json_t *json) {
    lua_createtable(lua, (int)json_array_size(json), (int)json_object_size(json));
    const char *key;
    size_t index;
    json_t *value;
    json_object_foreach (json, key, value) {
        wb_push_json(lua, value);
        lua_setfield(lua, -2, key);
    }
    json_array_foreach (json, index, value) {
        wb_push_json(lua, value);
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
}

void wb_push_json(lua_State *lua, json_t *json) {
    if (json_is_object(json) || json_is_array(json))
        push_table(lua, json);
    else if (json_is_string(json))
        lua_pushstring(lua, json_string_value(json));
    else if (json_is_integer(json))
        lua_pushinteger(lua, json_integer_value(json));
    else if (json_is_real(json))
        lua_pushnumber(lua, json_real_value(json));
    else if (json_is_boolean(json))
        lua_pushboolean(lua, json_is_true(json));
    else
        lua_pushnil(lua);
}
