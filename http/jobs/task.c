#include "http/jobs/task.h"

#include <assert.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "host/system/file.h"
#include "host/system/process.h"
#include "http/jobs/child/main.h"
#include "http/jobs/child_program.h"

#define STOPPED "the work was stopped; try again"

/* Decoding may take this much processor time, and this share of the longest audio. It needs about a fortieth.
 */
#define DECODING_BASE_CPU_SECONDS 60.0
#define DECODING_CPU_SHARE 0.25

enum {
    POLL_MILLISECONDS = 200, /* the longest that a silent child goes on once it should stop */
    /* Far more than the largest recipe. It bounds the memory that a runaway child takes from the server. */
    MOST_ANSWER_BYTES = 64 << 20,
    READ_BYTES = 1 << 14,
    NUMBER_DIGITS = 15, /* as in every JSON file that Warpbeat writes */
};

bool wb_task_begin(wb_task *task, wb_store *store, wb_error *error) {
    *task = (wb_task){.store = store, .folder = wb_store_scratch(store, error)};
    if (!task->folder)
        return false;
    char *inputs = wb_format("%s/in", task->folder);
    task->outputs = wb_format("%s/out", task->folder);
    bool ok = wb_make_folders(inputs, error) && wb_make_folders(task->outputs, error);
    free(inputs);
    return ok;
}

void wb_task_end(wb_task *task) {
    wb_store_remove_scratch(task->folder);
    free(task->outputs);
    *task = (wb_task){0};
}

char *wb_task_input_path(const wb_task *task, const char *name) {
    assert(task->folder);
    return wb_format("%s/in/%s", task->folder, name);
}

bool wb_task_add_input(wb_task *task, const char *name, const char *blob, wb_error *error) {
    char *path = wb_task_input_path(task, name);
    bool ok = wb_store_fetch_blob(task->store, blob, path, error);
    free(path);
    return ok;
}

int wb_task_open_output(const wb_task *task, const char *name) {
    char *path = wb_format("%s/%s", task->outputs, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    return file;
}

/* Removes each whole line of progress from the front of `text`, and leaves the newest in `share`. */
static void take_progress_lines(wb_buffer *text, double *share) {
    static const char prefix[] = "progress ";
    while (strncmp(text->items, prefix, strlen(prefix)) == 0) {
        const char *newline = strchr(text->items, '\n');
        if (!newline)
            return;
        *share = strtod(text->items + strlen(prefix), NULL);
        size_t line_length = (size_t)(newline + 1 - text->items);
        text->count -= line_length;
        memmove(text->items, text->items + line_length, text->count + 1);
    }
}

/* Reads until the child closes its output, and leaves the last line in `answer`. False if it must be stopped.
 */
static bool read_child_output(const wb_task *task, int output, wb_buffer *answer, wb_error *error) {
    double share = 0;
    bool is_closed = false;
    while (!is_closed) {
        struct pollfd watched = {.fd = output, .events = POLLIN};
        if (poll(&watched, 1, POLL_MILLISECONDS) > 0) {
            char block[READ_BYTES];
            ssize_t count = read(output, block, sizeof block);
            if (count > 0)
                wb_append(answer, block, (size_t)count);
            is_closed = count == 0;
        }
        take_progress_lines(answer, &share);
        if (task->on_progress && !task->on_progress(task->progress_context, share))
            return wb_fail_as(error, WB_ERROR_BUSY, STOPPED);
        if (answer->count >= MOST_ANSWER_BYTES)
            return wb_fail_as(error, WB_ERROR_BUSY, STOPPED);
        if (!wb_requester_waits(task->requester, error))
            return false;
    }
    return true;
}

/* Reads the KIND and JSON-TEXT that follow "failed". False if they are not there. */
static bool read_failure(const char *text, wb_error *error) {
    char *after_kind;
    long kind = strtol(text, &after_kind, 10);
    json_t *message = json_loads(after_kind, JSON_DECODE_ANY, NULL);
    bool is_well_formed = json_is_string(message) && kind >= 0 && kind <= WB_ERROR_SYSTEM;
    if (is_well_formed)
        wb_error_set(error, (wb_error_kind)kind, "%s", json_string_value(message));
    json_decref(message);
    return is_well_formed;
}

/* For a child that ended with no answer. */
static void explain_status(int status, wb_error *error) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGXCPU || signal == SIGALRM)
        wb_error_set(error, WB_ERROR_LIMIT, "the work passed its time limit");
    else if (signal == SIGTERM)
        wb_error_set(error, WB_ERROR_BUSY, STOPPED);
    else if (signal)
        wb_error_set(error, WB_ERROR_INPUT, "the work crashed with signal %d (%s)", signal,
                     strsignal(signal));
    else
        wb_error_set(error, WB_ERROR_LIMIT,
                     "the work ended with status %d; it may have passed its limit of 4 GiB of memory",
                     WEXITSTATUS(status));
}

static json_t *parse_answer(const char *line, int status, wb_error *error) {
    const char *rest = strchr(line, ' ');
    if (rest && strncmp(line, "done ", strlen("done ")) == 0)
        return wb_json_parse(rest, strlen(rest), error);
    if (!rest || !read_failure(rest, error))
        explain_status(status, error);
    return NULL;
}

/* The caller closes `output`, from which it reads what the child prints. */
static bool start_child(const wb_task *task, pid_t *child, int *output, wb_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return wb_fail_system(error, "cannot start the work");
    char parent[24];
    snprintf(parent, sizeof parent, "%d", (int)getpid());
    const char *const words[] = {wb_child_program(), WB_CHILD_COMMAND, task->folder, parent, NULL};
    wb_streams streams = {.input = -1, .output = ends[1], .errors = -1};
    bool started = wb_spawn_process(words, streams, child, error);
    close(ends[1]);
    if (!started)
        close(ends[0]);
    *output = ends[0];
    return started;
}

static json_t *run_child(const wb_task *task, wb_error *error) {
    pid_t child;
    int output;
    if (!start_child(task, &child, &output, error))
        return NULL;
    wb_buffer line = {0};
    wb_append(&line, "", 0);
    bool finished = read_child_output(task, output, &line, error);
    if (!finished)
        kill(child, SIGKILL);
    close(output);
    int status = wb_wait_process(child);
    json_t *answer = NULL;
    if (finished)
        answer = parse_answer(line.items, status, error);
    free(line.items);
    return answer;
}

json_t *wb_task_run(wb_task *task, json_t *arguments, wb_error *error) {
    char *path = wb_task_input_path(task, "task.json");
    bool written = json_dump_file(arguments, path, JSON_COMPACT | JSON_REAL_PRECISION(NUMBER_DIGITS)) == 0;
    if (!written)
        wb_error_set_system(error, "%s: cannot write it", path);
    free(path);
    json_decref(arguments);
    if (!written)
        return NULL;
    return run_child(task, error);
}

json_t *wb_decoding_arguments(const char *kind, const char *name, double most_seconds) {
    double cpu_seconds = DECODING_BASE_CPU_SECONDS + DECODING_CPU_SHARE * most_seconds;
    return wb_json_pack("{ss ss sf sf}", "kind", kind, "name", name, "most_seconds", most_seconds,
                        "cpu_seconds", cpu_seconds);
}
