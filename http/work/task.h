/* The server's half of a piece of untrusted work: a scratch folder, and a child that runs in it. */
#ifndef WB_HTTP_WORK_TASK_H
#define WB_HTTP_WORK_TASK_H

#include "store/store.h"

typedef struct {
    wb_store *store;
    char *folder, *results; /* the second holds the child's files */
    /* Called at least five times a second with the share that is done. False stops the child. May be NULL. */
    bool (*watch)(void *context, double share);
    void *context;
} wb_task;

/* Always end a task, even if this fails. */
bool wb_task_begin(wb_task *task, wb_store *store, wb_error *error);
void wb_task_end(wb_task *task);

/* Lets the child read a blob under this name. */
bool wb_task_give(wb_task *task, const char *name, const char *blob, wb_error *error);

/* Returns the child's answer, or NULL. Releases `orders`, which child.c reads. */
json_t *wb_task_run(wb_task *task, json_t *orders, wb_error *error);

#endif
