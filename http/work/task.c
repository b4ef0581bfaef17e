#include "http/work/task.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/json_read.h"
#include "host/system/file.h"
#include "host/system/process.h"
#include "http/work/child.h"

enum { WATCH_MILLISECONDS = 200, MOST_ANSWER_BYTES = 64 << 20 };

bool wb_task_begin(wb_task *task, wb_store *store, wb_error *error) {
    *task = (wb_task){.store = store, .folder = wb_store_scratch(store, error)};
    if (!task->folder)
        return false;
    char *inputs = wb_format("%s/in", task->folder);
    task->results = wb_format("%s/out", task->folder);
    bool ok = wb_make_folders(inputs, error) && wb_make_folders(task->results, error);
    free(inputs);
    return ok;
}

void wb_task_end(wb_task *task) {
    if (task->folder)
        wb_remove_tree(task->folder);
    free(task->folder);
    free(task->results);
    *task = (wb_task){0};
}

bool wb_task_give(wb_task *task, const char *name, const char *blob, wb_error *error) {
    char *path = wb_format("%s/in/%s", task->folder, name);
    bool ok = wb_store_fetch_blob(task->store, blob, path, error);
    free(path);
    return ok;
}

/* Keeps the last line, which is the answer. Returns false if the watcher stopped it. */
static bool follow(const wb_task *task, int output, wb_buffer *line) {
    static const char progress[] = "progress ";
    double share = 0;
    char block[1 << 14];
    for (ssize_t count = -1; count && line->count < MOST_ANSWER_BYTES;) {
        if (poll(&(struct pollfd){output, POLLIN, 0}, 1, WATCH_MILLISECONDS) > 0 &&
            (count = read(output, block, sizeof block)) > 0)
            wb_append(line, block, (size_t)count);
        for (char *end;
             !strncmp(line->items, progress, strlen(progress)) && (end = strchr(line->items, '\n'));) {
            share = strtod(line->items + strlen(progress), NULL);
            line->count -= (size_t)(end + 1 - line->items);
            memmove(line->items, end + 1, line->count + 1);
        }
        if (task->watch && !task->watch(task->context, share))
            return false;
    }
    return line->count < MOST_ANSWER_BYTES;
}

static json_t *read_answer(const wb_buffer *line, int status, wb_error *error) {
    char *rest = strchr(line->items, ' ');
    if (rest && !strncmp(line->items, "done ", 5))
        return wb_json_parse(rest, strlen(rest), error);
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    long kind = rest ? strtol(rest, &rest, 10) : 0;
    json_t *message = rest ? json_loads(rest, JSON_DECODE_ANY, NULL) : NULL;
    if (json_is_string(message) && kind >= 0 && kind <= WB_ERROR_SYSTEM)
        wb_error_set(error, (wb_error_kind)kind, "%s", json_string_value(message));
    else if (signal == SIGXCPU || signal == SIGALRM)
        wb_error_set(error, WB_ERROR_LIMIT, "the work passed its time limit");
    else if (signal == SIGTERM)
        wb_error_set(error, WB_ERROR_BUSY, "the work was stopped; try again");
    else if (signal)
        wb_error_set(error, WB_ERROR_INPUT, "the work crashed with signal %d (%s)", signal,
                     strsignal(signal));
    else
        wb_error_set(error, WB_ERROR_LIMIT,
                     "the work ended with status %d; it may have passed its limit of 4 GiB of memory",
                     WEXITSTATUS(status));
    json_decref(message);
    return NULL;
}

static json_t *run_child(const wb_task *task, wb_error *error) {
    char parent[24];
    snprintf(parent, sizeof parent, "%d", (int)getpid());
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) && !wb_fail_system(error, "cannot start the work"))
        return NULL;
    const char *const words[] = {WB_THIS_PROGRAM, WB_CHILD_COMMAND, task->folder, parent, NULL};
    pid_t child;
    bool started = wb_spawn_process(words, (wb_streams){-1, ends[1], -1}, &child, error);
    close(ends[1]);
    wb_buffer line = {0};
    wb_append(&line, "", 0);
    bool finished = started && follow(task, ends[0], &line);
    if (started && !finished) {
        kill(child, SIGKILL);
        wb_error_set(error, WB_ERROR_BUSY, "the work was stopped; try again");
    }
    close(ends[0]);
    int status = started ? wb_wait_process(child) : 0;
    json_t *answer = finished ? read_answer(&line, status, error) : NULL;
    free(line.items);
    return answer;
}

json_t *wb_task_run(wb_task *task, json_t *orders, wb_error *error) {
    char *path = wb_format("%s/in/task.json", task->folder);
    bool ok = !json_dump_file(orders, path, JSON_COMPACT | JSON_REAL_PRECISION(15)) ||
              wb_fail_system(error, "%s: cannot write it", path);
    free(path);
    json_decref(orders);
    return ok ? run_child(task, error) : NULL;
}
