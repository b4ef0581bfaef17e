#include "host/script/host.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/embed.h"
#include "base/json_write.h"
#include "base/random.h"
#include "generator/music.h"
#include "generator/recipe/regions.h"

WB_EMBED(sandbox_lua, "host/script/sandbox.lua");
WB_EMBED(prelude_lua, "host/script/prelude.lua");

enum { SPAWNS, CUES, REGIONS, KINDS, DEEPEST_TABLE = 16, MOST_VALUES = 100000 };

typedef struct {
    const wb_generate_options *options;
    wb_recipe recipe;
    wb_grid grid;
    json_t *analysis;
    wb_buffer lists[KINDS];
    size_t counts[KINDS], values;
} host;

static host *host_of(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

int wb_script_line(lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; level < 8 && lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "Sl", &frame) && frame.source[0] == '@')
            return frame.currentline;
    return 0;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static json_t *to_json(lua_State *lua, int depth);

/* Keys are sorted, since Lua's own order changes from run to run. */
static json_t *table_to_json(lua_State *lua, int depth) {
    lua_Integer length = (lua_Integer)lua_rawlen(lua, -1);
    json_t *json = length ? json_array() : json_object();
    wb_texts keys = {0};
    luaL_checkstack(lua, 4, NULL);
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(lua, -1, i);
        json_array_append_new(json, to_json(lua, depth + 1));
    }
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if ((lua_type(lua, -2) == LUA_TSTRING) == (length > 0))
            luaL_error(lua, "a table must be a list or have only text keys");
        else if (!length)
            WB_PUSH(&keys, wb_copy_text(lua_tostring(lua, -2)));
    wb_sort((void *)keys.items, keys.count, sizeof(char *), compare_keys);
    WB_EACH (key, &keys) {
        lua_pushstring(lua, *key);
        lua_rawget(lua, -2);
        if (json_object_set_new(json, *key, to_json(lua, depth + 1)))
            luaL_error(lua, "text must be UTF-8");
    }
    wb_texts_free(&keys);
    return json;
}

/* Pops the value. */
static json_t *to_json(lua_State *lua, int depth) {
    int type = lua_type(lua, -1);
    if (depth > DEEPEST_TABLE ||
        (host_of(lua)->values += 1 + (type == LUA_TSTRING ? lua_rawlen(lua, -1) / 16 : 0)) > MOST_VALUES)
        luaL_error(lua, "a table is too large or too deep, or holds itself");
    json_t *json = type == LUA_TTABLE       ? table_to_json(lua, depth)
                   : type == LUA_TSTRING    ? json_string(lua_tostring(lua, -1))
                   : type == LUA_TBOOLEAN   ? json_boolean(lua_toboolean(lua, -1))
                   : lua_isinteger(lua, -1) ? json_integer(lua_tointeger(lua, -1))
                   : type == LUA_TNUMBER    ? json_real(lua_tonumber(lua, -1))
                                            : NULL;
    if (!json)
        luaL_error(lua, "a level holds only tables, UTF-8 text, booleans and finite numbers, not this %s",
                   lua_typename(lua, type));
    lua_pop(lua, 1);
    return json;
}

static void push_json(lua_State *lua, json_t *json) {
    const char *key;
    size_t index;
    json_t *value;
    if (json_is_object(json) || json_is_array(json))
        lua_createtable(lua, (int)json_array_size(json), (int)json_object_size(json));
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
    json_object_foreach (json, key, value)
        push_json(lua, value), lua_setfield(lua, -2, key);
    json_array_foreach (json, index, value)
        push_json(lua, value), lua_rawseti(lua, -2, (lua_Integer)index + 1);
}

/* emit(kind, table): checks it as the recipe reader will, so that a mistake is found on its own line. */
static int emit(lua_State *lua) {
    host *self = host_of(lua);
    int kind = luaL_checkoption(lua, 1, NULL, (const char *[]){"spawn", "cue", "region", NULL});
    wb_error error;
    wb_json_reader reader = {.error = &error};
    lua_settop(lua, 2);
    self->values = 0;
    wb_json json = wb_json_root(to_json(lua, 0), &reader);
    if (kind == SPAWNS)
        wb_read_hand_spawn(&self->recipe, &json, &(wb_hand_spawn){0});
    else if (kind == CUES)
        wb_read_hand_cue(&self->recipe, &json, &(wb_hand_cue){0});
    else
        wb_read_region(&self->recipe, &json, 1, &(wb_region){0});
    if (reader.failed)
        return luaL_error(lua, "%s", error.message);
    wb_append(&self->lists[kind], ",", self->counts[kind] > 0);
    wb_json_write_line(json.value, &self->lists[kind]);
    json_decref(json.value);
    if (++self->counts[kind] > WB_MOST_SPAWNS || self->lists[kind].count > WB_SCRIPT_BYTES)
        return luaL_error(lua, "the script passed the limit of %d spawns or cues, or 64 MiB of them",
                          WB_MOST_SPAWNS);
    return 0;
}

/* resolve(time, origin): the seconds of a time in a region that starts at `origin`, and its unit. */
static int resolve(lua_State *lua) {
    const wb_grid *grid = &host_of(lua)->grid;
    double start = luaL_checknumber(lua, 2);
    wb_origin origin = start == 0 ? wb_track_origin(grid) : wb_origin_at(grid, start);
    wb_when when = {WB_SECONDS, lua_tonumber(lua, 1), 0};
    if (lua_type(lua, 1) == LUA_TNUMBER
            ? !isfinite(when.value)
            : lua_type(lua, 1) != LUA_TSTRING || !wb_parse_when(lua_tostring(lua, 1), &when))
        return luaL_error(lua, "a time is seconds as 1.5, beats as \"1/2\", or bar and beat as \"33:1\"");
    lua_pushnumber(lua, wb_when_seconds(when, &origin));
    lua_pushnumber(lua, when.value);
    lua_pushstring(lua, when.unit == WB_SECONDS ? "seconds" : when.unit == WB_BEATS ? "beats" : "position");
    return 3;
}

/* beats(seconds): the count of beats, the bar, the beat in it, and the count at the next bar. */
static int beats(lua_State *lua) {
    const wb_grid *grid = &host_of(lua)->grid;
    double count = wb_grid_beats(grid, luaL_checknumber(lua, 1));
    count = fabs(count - round(count)) < 1e-6 ? round(count) : count;
    wb_position position = wb_grid_position(grid, count);
    lua_pushnumber(lua, count);
    lua_pushinteger(lua, position.bar);
    lua_pushnumber(lua, position.beat);
    lua_pushnumber(lua, wb_grid_bar_start(grid, position.bar + 1));
    return 4;
}

static int seconds(lua_State *lua) {
    lua_pushnumber(lua, wb_grid_seconds(&host_of(lua)->grid, luaL_checknumber(lua, 1)));
    return 1;
}

static int intensity(lua_State *lua) {
    lua_pushnumber(lua, wb_analysis_intensity(host_of(lua)->options->analysis, luaL_checknumber(lua, 1)));
    return 1;
}

/* random(place, draw) */
static int draw(lua_State *lua) {
    uint64_t key = wb_key_text(wb_key(0, (uint64_t)host_of(lua)->options->seed), luaL_checkstring(lua, 1));
    lua_pushnumber(lua, wb_random(key, (uint64_t)luaL_checkinteger(lua, 2)));
    return 1;
}

static int octaves(lua_State *lua) {
    lua_pushnumber(lua, wb_octaves(luaL_checknumber(lua, 1)));
    return 1;
}

/* analysis(key): that member of the analysis file. */
static int analysis(lua_State *lua) {
    host *self = host_of(lua);
    self->analysis = self->analysis ? self->analysis : wb_analysis_to_json(self->options->analysis);
    push_json(lua, json_object_get(self->analysis, luaL_checkstring(lua, 1)));
    return 1;
}

/* line(thread) */
static int line(lua_State *lua) {
    lua_pushinteger(lua, wb_script_line(lua_tothread(lua, 1) ? lua_tothread(lua, 1) : lua));
    return 1;
}

static int say(lua_State *lua) {
    fprintf(stderr, "%.1000s\n", luaL_checkstring(lua, 1));
    return 0;
}

static int run(lua_State *lua) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base}, {"string", luaopen_string},
                                         {"table", luaopen_table},  {"math", luaopen_math},
                                         {"utf8", luaopen_utf8},    {"coroutine", luaopen_coroutine}};
    static const luaL_Reg functions[] = {
        {"emit", emit},           {"resolve", resolve}, {"beats", beats},     {"seconds", seconds},
        {"intensity", intensity}, {"random", draw},     {"octaves", octaves}, {"analysis", analysis},
        {"line", line},           {"say", say},         {NULL, NULL}};
    const wb_generate_options *options = ((const host *)lua_touserdata(lua, 1))->options;
    for (size_t i = 0; i < WB_COUNT(libraries); i++)
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true), lua_pop(lua, 1);
    push_json(lua,
              wb_json_pack("{so sI ss sf}", "name", wb_json_clean_string(options->script_name), "seed",
                           (json_int_t)options->seed, "difficulty", wb_difficulty_names[options->difficulty],
                           "duration", options->analysis->track.duration));
    lua_pushvalue(lua, 1);
    luaL_setfuncs(lua, functions, 1);
    size_t mark = wb_mark_length(options->script, options->script_length);
    if (luaL_loadbufferx(lua, options->script + mark, options->script_length - mark, "@script", "t"))
        lua_pushstring(lua, lua_tostring(lua, -1)); /* the prelude words a syntax error like any other */
    for (const char *const *text = (const char *[]){sandbox_lua, prelude_lua, NULL}; *text; text++) {
        if (luaL_loadbufferx(lua, *text, strlen(*text), "=prelude", "t"))
            return lua_error(lua);
        lua_pushvalue(lua, 2), lua_pushvalue(lua, 3);
        lua_call(lua, 2, 0);
    }
    return 0;
}

bool wb_host_script(lua_State *lua, const wb_generate_options *options, wb_buffer *layer, wb_error *error) {
    host self = {.options = options};
    if (!wb_recipe_read(options->recipe, options->difficulty, &self.recipe, error))
        return false;
    self.grid = wb_grid_of(options->analysis, &self.recipe.arena);
    for (int kind = 0; kind < KINDS; kind++)
        wb_append(&self.lists[kind], "", 0);
    lua_pushcfunction(lua, run);
    lua_pushlightuserdata(lua, &self);
    if (lua_pcall(lua, 1, 0, 0))
        return wb_fail(error, "%s", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "the script failed");
    wb_append_format(
        layer, "{\"regions\": [{\"name\": \"script\", \"spawns\": [%s], \"cues\": [%s], \"regions\": [%s]}]}",
        self.lists[SPAWNS].items, self.lists[CUES].items, self.lists[REGIONS].items);
    return true;
}
