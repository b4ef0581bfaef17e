/* The child's side: it limits itself, and runs the script. It frees nothing, since it ends with the script.
 */
#include <lauxlib.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "host/script/functions.h"
#include "host/script/script.h"
#include "host/system/file.h"

/* A count stops a script at the same place on every machine. This many take a second or two. */
#define MOST_INSTRUCTIONS 200000000LL
#define INSTRUCTION_LIMIT "200 million instructions; look for a loop that never waits"
#define MEMORY_LIMIT "64 MiB of memory"

/* Often enough to know the line, and seldom enough to cost little. */
enum { INSTRUCTIONS_TO_A_HOOK = 1000 };

typedef struct {
    const char *name;
    int line; /* the script's that ran last, or 0 */
    size_t bytes;
    long long instructions;
    bool refused_memory; /* the last time that it asked for more */
} script_usage;

static _Noreturn void finish(int status, const char *text) {
    wb_write_all(STDOUT_FILENO, text, strlen(text));
    _exit(status);
}

static _Noreturn void stop_at_limit(const script_usage *usage, const char *limit) {
    const char *place = usage->line ? wb_format("%s:%d", usage->name, usage->line) : usage->name;
    finish(WB_SCRIPT_PASSED_A_LIMIT, wb_format("%s: the script passed its limit of %s", place, limit));
}

/* After one refusal Lua collects its garbage and asks again. A second would raise an error that pcall could
 * catch. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    script_usage *usage = context;
    if (!block)
        old_size = 0; /* Lua passes a type's code here instead */
    if (size > old_size) {
        bool is_too_much = size - old_size > WB_SCRIPT_BYTES - usage->bytes;
        if (is_too_much && usage->refused_memory)
            stop_at_limit(usage, MEMORY_LIMIT);
        usage->refused_memory = is_too_much;
        if (is_too_much)
            return NULL;
    }
    usage->bytes += size - old_size;
    if (size)
        return wb_must(realloc(block, size));
    free(block);
    return NULL;
}

static void count_instructions(lua_State *lua, lua_Debug *ignored) {
    (void)ignored;
    void *context;
    lua_getallocf(lua, &context);
    script_usage *usage = context;
    int line = wb_script_line(lua);
    if (line)
        usage->line = line;
    usage->instructions += INSTRUCTIONS_TO_A_HOOK;
    if (usage->instructions > MOST_INSTRUCTIONS)
        stop_at_limit(usage, INSTRUCTION_LIMIT);
}

/* `files` points into `input` and at `analysis`. */
static bool read_input(wb_buffer *input, wb_analysis *analysis, wb_recipe_files *files, wb_error *error) {
    if (!wb_read_file("/dev/stdin", SIZE_MAX / 2, input, error))
        return false;
    const char *line_end = input->count ? memchr(input->items, '\n', input->count) : NULL;
    if (!line_end)
        return wb_fail(error, "\"" WB_SCRIPT_COMMAND "\" is for Warpbeat's own use");
    size_t line_length = (size_t)(line_end - input->items);
    json_t *header = wb_json_parse(input->items, line_length, error);
    if (!header)
        return false;
    *files = (wb_recipe_files){
        .flat = json_object_get(header, "recipe"),
        .script = {line_end + 1, input->count - line_length - 1},
        .difficulty = (int)json_integer_value(json_object_get(header, "difficulty")),
        .script_name = json_string_value(json_object_get(header, "name")),
        .analysis = analysis,
        .seed = json_integer_value(json_object_get(header, "seed")),
    };
    return wb_analysis_from_json(json_object_get(header, "analysis"), analysis, error);
}

void wb_run_script_child(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    wb_buffer input;
    wb_analysis analysis;
    wb_recipe_files files;
    wb_error error;
    if (!read_input(&input, &analysis, &files, &error))
        finish(WB_SCRIPT_FAILED, error.message);

    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){WB_SCRIPT_CPU_SECONDS, WB_SCRIPT_CPU_SECONDS + 1});
    script_usage usage = {.name = files.script_name};
    lua_State *lua = wb_must(lua_newstate(allocate, &usage));
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, INSTRUCTIONS_TO_A_HOOK);

    wb_buffer layer = {0};
    if (wb_interpret_script(lua, &files, &layer, &error))
        finish(WB_SCRIPT_SUCCEEDED, layer.items);
    if (strstr(error.message, "not enough memory"))
        stop_at_limit(&usage, MEMORY_LIMIT);
    finish(WB_SCRIPT_FAILED, error.message);
}
