/* The caps. A child process makes them certain: neither pcall nor a long pattern match can outlast it. */
#include "host/script/script.h"

#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/script/host.h"
#include "host/system/file.h"
#include "host/system/process.h"

enum { MOST_MILLIONS_OF_INSTRUCTIONS = 200, HOOK_INSTRUCTIONS = 1000, MOST_CPU_SECONDS = 5 };
enum { SUCCEEDED = 0, FAILED = 3, PASSED_A_LIMIT = 4 };

typedef struct {
    const char *name;
    int line; /* the line that ran last */
    size_t bytes;
    long long instructions;
    bool refused;
} sandbox;

static _Noreturn void finish(int status, const char *text) {
    wb_write_all(STDOUT_FILENO, text, strlen(text));
    _exit(status);
}

static _Noreturn void stop_at_limit(const sandbox *self, const char *limit) {
    finish(PASSED_A_LIMIT,
           self->line ? wb_format("%s:%d: the script passed its limit of %s", self->name, self->line, limit)
                      : wb_format("%s: the script passed its limit of %s", self->name, limit));
}

/* After one refusal Lua collects its garbage and asks again, or else raises an error that pcall could catch.
 */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    sandbox *self = context;
    old_size = block ? old_size : 0;
    if (size > old_size) {
        bool too_much = size - old_size > WB_SCRIPT_BYTES - self->bytes;
        if (too_much && self->refused)
            stop_at_limit(self, "64 MiB of memory");
        if ((self->refused = too_much))
            return NULL;
    }
    self->bytes += size - old_size;
    if (size)
        return wb_must(realloc(block, size));
    free(block);
    return NULL;
}

static void count_instructions(lua_State *lua, lua_Debug *ignored) {
    (void)ignored;
    void *context;
    lua_getallocf(lua, &context);
    sandbox *self = context;
    int line = wb_script_line(lua);
    self->line = line ? line : self->line;
    if ((self->instructions += HOOK_INSTRUCTIONS) > MOST_MILLIONS_OF_INSTRUCTIONS * 1000000LL)
        stop_at_limit(self, "200 million instructions; look for a loop that never waits");
}

/* The orders are a line of JSON, and then the script's bytes. */
static bool read_orders(wb_generate_options *options, wb_analysis *analysis, wb_error *error) {
    static wb_buffer text;
    static json_t *orders;
    if (!wb_read_file("/dev/stdin", SIZE_MAX / 2, &text, error))
        return false;
    const char *end = text.count ? memchr(text.items, '\n', text.count) : NULL;
    if (!end)
        return wb_fail(error, "\"" WB_SCRIPT_COMMAND "\" is for Warpbeat's own use");
    orders = wb_json_parse(text.items, (size_t)(end - text.items), error);
    *options =
        (wb_generate_options){.analysis = analysis,
                              .recipe = json_object_get(orders, "recipe"),
                              .script = end + 1,
                              .script_length = text.count - (size_t)(end + 1 - text.items),
                              .script_name = json_string_value(json_object_get(orders, "name")),
                              .difficulty = (int)json_integer_value(json_object_get(orders, "difficulty")),
                              .seed = json_integer_value(json_object_get(orders, "seed"))};
    return orders && wb_analysis_from_json(json_object_get(orders, "analysis"), analysis, error);
}

void wb_be_script_child(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sandbox self = {0};
    wb_generate_options options;
    wb_analysis analysis;
    wb_error error;
    if (!read_orders(&options, &analysis, &error))
        finish(FAILED, error.message);
    self.name = options.script_name;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS + 1});
    lua_State *lua = wb_must(lua_newstate(allocate, &self));
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    wb_buffer layer = {0};
    bool ok = wb_host_script(lua, &options, &layer, &error);
    if (!ok && strstr(error.message, "not enough memory"))
        stop_at_limit(&self, "64 MiB of memory");
    finish(ok ? SUCCEEDED : FAILED, ok ? layer.items : error.message);
}

/* A new program, since a bare fork of one with threads can inherit a lock that nobody will release. */
static pid_t start_child(const wb_generate_options *options, int ends[2], wb_error *error) {
    json_t *orders =
        wb_json_pack("{so sO so si sI}", "name", wb_json_clean_string(options->script_name), "recipe",
                     options->recipe, "analysis", wb_analysis_to_json(options->analysis), "difficulty",
                     options->difficulty, "seed", (json_int_t)options->seed);
    wb_buffer text = {0};
    wb_json_write_line(orders, &text);
    wb_append(&text, "\n", 1);
    wb_append(&text, options->script, options->script_length);
    int input = memfd_create("orders", MFD_CLOEXEC);
    pid_t child;
    bool ok = ((input >= 0 && wb_write_all(input, text.items, text.count) && !pipe2(ends, O_CLOEXEC)) ||
               wb_fail_system(error, "%s: cannot be started", options->script_name)) &&
              wb_spawn_process((const char *[]){WB_THIS_PROGRAM, WB_SCRIPT_COMMAND, NULL},
                               (wb_streams){input, ends[1], STDERR_FILENO}, &child, error);
    if (input >= 0)
        close(input);
    free(text.items);
    json_decref(orders);
    return ok ? child : -1;
}

json_t *wb_run_script(const wb_generate_options *options, wb_error *error) {
    int ends[2] = {-1, -1};
    pid_t child = start_child(options, ends, error);
    close(ends[1]);
    wb_buffer text = {0};
    char block[1 << 16];
    wb_append(&text, "", 0);
    for (ssize_t count;
         child > 0 && ((count = read(ends[0], block, sizeof block)) > 0 || (count && errno == EINTR));)
        wb_append(&text, block, (size_t)(count > 0 ? count : 0));
    close(ends[0]);
    json_t *layer = NULL;
    int status = child > 0 ? wb_wait_process(child) : 0;
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGKILL))
        wb_error_set(error, WB_ERROR_LIMIT, "%s: the script passed its limit of %d s of CPU",
                     options->script_name, MOST_CPU_SECONDS);
    else if (status && !(WIFEXITED(status) && text.count))
        wb_error_set(error, WB_ERROR_SYSTEM, "%s: the script crashed", options->script_name);
    else if (status)
        wb_error_set(error, WEXITSTATUS(status) == PASSED_A_LIMIT ? WB_ERROR_LIMIT : WB_ERROR_INPUT, "%s",
                     text.items);
    else if (child > 0)
        layer = wb_json_parse(text.items, text.count, error);
    free(text.items);
    return layer;
}
