/* The caps. A child process makes them certain: neither pcall nor a long pattern match can outlast it. */
#include "generator/script/script.h"

#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "generator/script/host.h"

enum { MOST_MILLIONS_OF_INSTRUCTIONS = 200, HOOK_INSTRUCTIONS = 1000, MOST_CPU_SECONDS = 5 };
enum { SUCCEEDED = 0, FAILED = 3, PASSED_A_LIMIT = 4 };

typedef struct {
    const char *name;
    int output, line; /* the line that ran last */
    size_t bytes;
    long long instructions;
    bool refused;
} sandbox;

static _Noreturn void finish(const sandbox *self, int status, const char *text) {
    wb_write_all(self->output, text, strlen(text));
    _exit(status);
}

static _Noreturn void stop_at_limit(const sandbox *self, const char *limit) {
    finish(self, PASSED_A_LIMIT,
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

static _Noreturn void run_child(const wb_generate_options *options, int output) {
    sandbox self = {.name = options->script_name, .output = output};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS + 1});
    lua_State *lua = wb_must(lua_newstate(allocate, &self));
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    wb_buffer layer = {0};
    wb_error error;
    bool ok = wb_host_script(lua, options, &layer, &error);
    if (!ok && strstr(error.message, "not enough memory"))
        stop_at_limit(&self, "64 MiB of memory");
    finish(&self, ok ? SUCCEEDED : FAILED, ok ? layer.items : error.message);
}

json_t *wb_run_script(const wb_generate_options *options, wb_error *error) {
    int ends[2] = {-1, -1};
    pid_t child = pipe2(ends, O_CLOEXEC) ? -1 : fork();
    if (!child)
        run_child(options, ends[1]);
    if (child < 0)
        wb_error_set_system(error, "%s: cannot be started", options->script_name);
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
