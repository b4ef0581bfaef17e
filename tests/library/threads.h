/* A game's parallel_for, which starts a thread for each of its workers every time. */
#ifndef WB_TESTS_LIBRARY_THREADS_H
#define WB_TESTS_LIBRARY_THREADS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <warpbeat.h>

enum { WORKERS = 3 };

typedef struct {
    atomic_size_t taken;
    size_t count;
    warpbeat_task *task;
    void *job;
} task_queue;

/* It takes them from the last, since any order must do. */
static void *run_tasks(void *argument) {
    task_queue *queue = argument;
    for (size_t taken = queue->taken++; taken < queue->count; taken = queue->taken++)
        queue->task(queue->job, queue->count - 1 - taken);
    return NULL;
}

static void run_on_threads(void *context, size_t count, warpbeat_task *task, void *job) {
    (void)context;
    task_queue queue = {.count = count, .task = task, .job = job};
    pthread_t others[WORKERS - 1];
    for (int i = 0; i < WORKERS - 1; i++)
        if (pthread_create(&others[i], NULL, run_tasks, &queue) != 0)
            abort();
    run_tasks(&queue);
    for (int i = 0; i < WORKERS - 1; i++)
        pthread_join(others[i], NULL);
}

#endif
