/* The server's half of a piece of untrusted work: a scratch folder, and a child process that runs in it. */
#ifndef WB_HTTP_JOBS_TASK_H
#define WB_HTTP_JOBS_TASK_H

#include "http/jobs/requester.h"
#include "store/store.h"

typedef struct {
    wb_store *store;
    char *folder;
    char *outputs; /* the folder within it that the child writes */
    /* Called at least five times a second with the share that is done. False stops the child. May be NULL. */
    bool (*on_progress)(void *context, double share);
    void *progress_context;
    wb_requester *requester; /* the child is stopped if it leaves; may be NULL */
} wb_task;

/* Always end a task, even if this fails. */
bool wb_task_begin(wb_task *task, wb_store *store, wb_error *error);
void wb_task_end(wb_task *task);

/* Where the child reads the input with this name. The caller frees it. */
char *wb_task_input_path(const wb_task *task, const char *name);
/* Lets the child read a blob under this name. */
bool wb_task_add_input(wb_task *task, const char *name, const char *blob, wb_error *error);

/* A descriptor for a file that the child has written, or -1. It outlives the task. */
int wb_task_open_output(const wb_task *task, const char *name);

/* Returns the child's answer, or NULL. Releases `arguments`, which has the "kind" of task, its "cpu_seconds",
 * and what http/jobs/child/tasks.h lists for that kind. */
json_t *wb_task_run(wb_task *task, json_t *arguments, wb_error *error);

/* The arguments of a task that decodes the whole of an upload, which may last up to `most_seconds`. */
json_t *wb_decoding_arguments(const char *kind, const char *name, double most_seconds);

#endif
