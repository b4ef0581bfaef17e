#include "host/system/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_HELPERS = 63 };

typedef struct {
    atomic_size_t next;
    size_t count;
    void (*work)(void *, size_t);
    void *context;
} shared_work;

int wb_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static void *take_work(void *argument) {
    shared_work *shared = argument;
    for (size_t index = shared->next++; index < shared->count; index = shared->next++)
        shared->work(shared->context, index);
    return NULL;
}

void wb_host_parallel_for(size_t count, int threads, void (*work)(void *context, size_t index),
                          void *context) {
    shared_work shared = {0, count, work, context};
    pthread_t helpers[MOST_HELPERS];
    int started = 0;
    /* A thread that cannot start costs only time. */
    while (started + 1 < threads && (size_t)started + 1 < count && started < MOST_HELPERS &&
           pthread_create(&helpers[started], NULL, take_work, &shared) == 0)
        started++;
    take_work(&shared);
    while (started)
        pthread_join(helpers[--started], NULL);
}
