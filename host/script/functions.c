#include "host/script/functions.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

#include "base/embed.h"
#include "base/random.h"
#include "generator/game_list.h"
#include "host/script/values.h"

WB_EMBED(sandbox_lua, "host/script/sandbox.lua");
WB_EMBED(prelude_lua, "host/script/prelude.lua");

enum { ITEM_KINDS = WB_ITEM_REGION + 1 };

/* The prelude's own functions never nest deeper than this above the script's. */
enum { MOST_PRELUDE_FRAMES = 8 };

/* The stack of `run`. */
enum { SESSION_SLOT = 1, FUNCTIONS_SLOT, SCRIPT_SLOT };

/* The things of one kind that the script has placed, as JSON with commas between. */
typedef struct {
    wb_buffer text;
    size_t count;
} item_list;

typedef struct {
    const wb_recipe_files *files;
    wb_recipe recipe;
    wb_grid grid;
    json_t *analysis; /* made when the script first asks */
    item_list items[ITEM_KINDS];
    json_t *warnings; /* from a place in the script to a message */
} script_session;

static script_session *session_of(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

/* The script is loaded as a file, whose name starts with @, and the prelude is not. */
int wb_script_line(lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; level < MOST_PRELUDE_FRAMES && lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "Sl", &frame) && frame.source[0] == '@')
            return frame.currentline;
    return 0;
}

/* emit(kind, table): checks it as the recipe's reader will, so that a mistake is found on its own line. */
static int emit(lua_State *lua) {
    static const char *const kinds[] = {
        [WB_ITEM_SPAWN] = "spawn", [WB_ITEM_CUE] = "cue", [WB_ITEM_REGION] = "region", NULL};
    script_session *session = session_of(lua);
    wb_item_kind kind = (wb_item_kind)luaL_checkoption(lua, 1, NULL, kinds);
    lua_settop(lua, 2);
    json_t *item = wb_pop_json(lua);
    wb_error error;
    if (!wb_recipe_check_item(&session->recipe, kind, item, &error))
        return luaL_error(lua, "%s", error.message);
    item_list *list = &session->items[kind];
    if (list->count)
        wb_append_text(&list->text, ",");
    wb_json_write_line(item, &list->text);
    list->count++;
    json_decref(item);
    if (list->count > WB_MOST_SPAWNS || list->text.count > WB_SCRIPT_BYTES)
        return luaL_error(lua, "the script passed the limit of %d spawns or cues, or 64 MiB of them",
                          WB_MOST_SPAWNS);
    return 0;
}

static bool read_when(lua_State *lua, int index, wb_when *when) {
    if (lua_type(lua, index) == LUA_TNUMBER) {
        *when = (wb_when){.unit = WB_SECONDS, .value = lua_tonumber(lua, index)};
        return isfinite(when->value);
    }
    return lua_type(lua, index) == LUA_TSTRING && wb_parse_when(lua_tostring(lua, index), when);
}

/* A loop would say the same each time round, so each line warns once. */
static void add_warning(script_session *session, int line, const char *message) {
    char *place = wb_format("Line %d of the script", line);
    if (!json_object_get(session->warnings, place))
        json_object_set_new(session->warnings, place, json_string(message));
    wb_free(place);
}

/* resolve(time, start): the seconds of a time in a region that starts then, its amount, and its unit. */
static int resolve(lua_State *lua) {
    static const char *const unit_names[] = {
        [WB_SECONDS] = "seconds", [WB_BEATS] = "beats", [WB_BAR_BEAT] = "position"};
    wb_origin origin = wb_region_origin(&session_of(lua)->grid, luaL_checknumber(lua, 2));
    wb_when when;
    if (!read_when(lua, 1, &when))
        return luaL_error(
            lua, "a time is seconds as 1.5 or \"1m30s\", beats as \"1/2\", or bar and beat as \"33:1\"");
    char *doubt = when.unit == WB_BAR_BEAT ? wb_doubt_about_time(lua_tostring(lua, 1), &origin) : NULL;
    if (doubt)
        add_warning(session_of(lua), wb_script_line(lua), doubt);
    wb_free(doubt);
    lua_pushnumber(lua, wb_when_seconds(when, &origin));
    lua_pushnumber(lua, when.value);
    lua_pushstring(lua, unit_names[when.unit]);
    return 3;
}

/* beats(seconds): the count of beats, the bar, the beat in it, and the count at the next bar. */
static int beats(lua_State *lua) {
    const wb_grid *grid = &session_of(lua)->grid;
    double count = wb_grid_beats(grid, luaL_checknumber(lua, 1));
    if (fabs(count - round(count)) < WB_BEAT_TOLERANCE)
        count = round(count);
    wb_position position = wb_grid_position(grid, count);
    lua_pushnumber(lua, count);
    lua_pushinteger(lua, position.bar);
    lua_pushnumber(lua, position.beat);
    lua_pushnumber(lua, wb_grid_bar_start(grid, position.bar + 1));
    return 4;
}

/* seconds(beats) */
static int seconds(lua_State *lua) {
    lua_pushnumber(lua, wb_grid_seconds(&session_of(lua)->grid, luaL_checknumber(lua, 1)));
    return 1;
}

/* intensity(seconds) */
static int intensity(lua_State *lua) {
    lua_pushnumber(lua, wb_analysis_intensity(session_of(lua)->files->analysis, luaL_checknumber(lua, 1)));
    return 1;
}

/* random(place, draw) */
static int draw(lua_State *lua) {
    uint64_t seed_key = wb_key(0, (uint64_t)session_of(lua)->files->seed);
    uint64_t key = wb_key_text(seed_key, luaL_checkstring(lua, 1));
    lua_pushnumber(lua, wb_random(key, (uint64_t)luaL_checkinteger(lua, 2)));
    return 1;
}

/* octaves(hertz) */
static int octaves(lua_State *lua) {
    lua_pushnumber(lua, wb_octaves(luaL_checknumber(lua, 1)));
    return 1;
}

/* analysis(key): that member of the analysis file. */
static int analysis(lua_State *lua) {
    script_session *session = session_of(lua);
    if (!session->analysis)
        session->analysis = wb_analysis_to_json(session->files->analysis);
    wb_push_json(lua, json_object_get(session->analysis, luaL_checkstring(lua, 1)));
    return 1;
}

/* line(coroutine) */
static int line(lua_State *lua) {
    lua_State *coroutine = lua_tothread(lua, 1);
    lua_pushinteger(lua, wb_script_line(coroutine ? coroutine : lua));
    return 1;
}

/* say(text) */
static int say(lua_State *lua) {
    fprintf(stderr, "%.1000s\n", luaL_checkstring(lua, 1));
    return 0;
}

static void open_libraries(lua_State *lua) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base}, {"string", luaopen_string}, {"table", luaopen_table},
        {"math", luaopen_math},    {"utf8", luaopen_utf8},     {"coroutine", luaopen_coroutine},
    };
    for (size_t i = 0; i < WB_COUNT(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
}

/* Pushes the table that the prelude calls `host`. */
static void push_functions(lua_State *lua, const script_session *session) {
    const wb_recipe_files *files = session->files;
    static const luaL_Reg functions[] = {
        {"emit", emit},           {"resolve", resolve}, {"beats", beats},     {"seconds", seconds},
        {"intensity", intensity}, {"random", draw},     {"octaves", octaves}, {"analysis", analysis},
        {"line", line},           {"say", say},         {NULL, NULL},
    };
    json_t *facts = wb_json_pack(
        "{so sI ss sf}", "name", wb_json_clean_string(files->script_name), "seed", (json_int_t)files->seed,
        "difficulty", wb_difficulty_names[files->difficulty], "duration", files->analysis->track.duration);
    json_object_set_new(facts, "game", json_string(session->recipe.dialect->game));
    wb_push_json(lua, facts);
    json_decref(facts);
    lua_pushvalue(lua, SESSION_SLOT);
    luaL_setfuncs(lua, functions, 1);
}

static void run_prelude(lua_State *lua, const char *text) {
    if (luaL_loadbufferx(lua, text, strlen(text), "=prelude", "t") != LUA_OK)
        lua_error(lua);
    lua_pushvalue(lua, FUNCTIONS_SLOT);
    lua_pushvalue(lua, SCRIPT_SLOT);
    lua_call(lua, 2, 0);
}

static int run(lua_State *lua) {
    const script_session *session = lua_touserdata(lua, SESSION_SLOT);
    wb_bytes script = session->files->script;
    open_libraries(lua);
    push_functions(lua, session);
    /* A syntax error leaves its message in the script's place, and the prelude words it like any other. */
    size_t mark = wb_byte_order_mark_length(script.items, script.count);
    luaL_loadbufferx(lua, script.items + mark, script.count - mark, "@script", "t");
    run_prelude(lua, sandbox_lua);
    run_prelude(lua, prelude_lua);
    return 0;
}

bool wb_interpret_script(lua_State *lua, const wb_recipe_files *files, wb_buffer *layer, wb_error *error) {
    script_session session = {.files = files, .warnings = json_object()};
    if (wb_is_wide_text(files->script.items, files->script.count))
        return wb_fail(error, "%s: " WB_NOT_UTF8, files->script_name);
    const wb_game *game = wb_game_of_recipe(files->flat, error);
    if (!game || !wb_recipe_read(files->flat, game->dialect, files->difficulty, &session.recipe, error))
        return false;
    session.grid = wb_grid_of(files->analysis, &session.recipe.arena);
    for (int kind = 0; kind < ITEM_KINDS; kind++)
        wb_append_text(&session.items[kind].text, "");
    lua_pushcfunction(lua, run);
    lua_pushlightuserdata(lua, &session);
    if (lua_pcall(lua, 1, 0, 0) != LUA_OK)
        return wb_fail(error, "%s", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "the script failed");
    wb_append_format(layer,
                     "{\"regions\": [{\"name\": \"script\", \"spawns\": [%s], \"cues\": [%s], \"regions\": "
                     "[%s]}], \"warnings\": ",
                     session.items[WB_ITEM_SPAWN].text.items, session.items[WB_ITEM_CUE].text.items,
                     session.items[WB_ITEM_REGION].text.items);
    wb_json_write_line(session.warnings, layer);
    wb_append_text(layer, "}");
    return true;
}
