/* The parent's side. */
#include "host/script/script.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/system/file.h"
#include "host/system/process.h"

/* A file in memory, since a pipe would fill before the child had started. Returns -1 on failure. */
static int write_input(const wb_recipe_files *files) {
    json_t *header = wb_json_pack("{so sO so si sI}", "name", wb_json_clean_string(files->script_name),
                                  "recipe", files->flat, "analysis", wb_analysis_to_json(files->analysis),
                                  "difficulty", files->difficulty, "seed", (json_int_t)files->seed);
    wb_buffer text = {0};
    wb_json_write_line(header, &text);
    wb_append_text(&text, "\n");
    wb_append(&text, files->script.items, files->script.count);
    int descriptor = memfd_create("script", MFD_CLOEXEC);
    if (descriptor >= 0 && !wb_write_all(descriptor, text.items, text.count)) {
        close(descriptor);
        descriptor = -1;
    }
    WB_CLEAR(&text);
    json_decref(header);
    return descriptor;
}

/* A new program, since a bare fork of one with threads can inherit a lock that nobody will release. On
 * success the caller reads and closes `*output`. */
static bool start_child(const wb_recipe_files *files, pid_t *child, int *output, wb_error *error) {
    int input = write_input(files);
    if (input < 0)
        return wb_fail_system(error, "%s: cannot be started", files->script_name);
    int pipe_ends[2];
    if (pipe2(pipe_ends, O_CLOEXEC) != 0) {
        wb_error_set_system(error, "%s: cannot be started", files->script_name);
        close(input);
        return false;
    }
    const char *const words[] = {WB_THIS_PROGRAM, WB_SCRIPT_COMMAND, NULL};
    bool started = wb_spawn_process(words, (wb_streams){input, pipe_ends[1], STDERR_FILENO}, child, error);
    close(input);
    close(pipe_ends[1]);
    if (!started)
        close(pipe_ends[0]);
    *output = pipe_ends[0];
    return started;
}

static void read_to_end(int descriptor, wb_buffer *text) {
    char block[1 << 16];
    wb_append_text(text, "");
    while (true) {
        ssize_t count = read(descriptor, block, sizeof block);
        if (count > 0)
            wb_append(text, block, (size_t)count);
        else if (count == 0 || errno != EINTR)
            return;
    }
}

static void explain_failure(const char *name, int status, const wb_buffer *message, wb_error *error) {
    bool ran_out_of_time =
        WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGKILL);
    if (ran_out_of_time)
        wb_error_set(error, WB_ERROR_LIMIT, "%s: the script passed its limit of %d s of CPU", name,
                     WB_SCRIPT_CPU_SECONDS);
    else if (!WIFEXITED(status) || !message->count)
        wb_error_set(error, WB_ERROR_SYSTEM, "%s: the script crashed", name);
    else if (WEXITSTATUS(status) == WB_SCRIPT_PASSED_A_LIMIT)
        wb_error_set(error, WB_ERROR_LIMIT, "%s", message->items);
    else
        wb_error_set(error, WB_ERROR_INPUT, "%s", message->items);
}

json_t *wb_run_script(const wb_recipe_files *files, wb_error *error) {
    pid_t child;
    int output;
    if (!start_child(files, &child, &output, error))
        return NULL;
    wb_buffer text = {0};
    read_to_end(output, &text);
    close(output);
    int status = wb_wait_process(child);
    json_t *layer = NULL;
    if (status == WB_SCRIPT_SUCCEEDED)
        layer = wb_json_parse(text.items, text.count, error);
    else
        explain_failure(files->script_name, status, &text, error);
    WB_CLEAR(&text);
    return layer;
}
