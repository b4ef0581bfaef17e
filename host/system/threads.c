#include "host/system/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/numbers.h"
#include "host/system/cpu_quota.h"

enum { MOST_EXTRA_THREADS = 63 }; /* with the caller's own, 64 */

/* Each thread takes the next index that nobody has, so a slow item holds up no other. */
typedef struct {
    atomic_size_t next_index;
    size_t count;
    wb_parallel_work *work;
    void *context;
} parallel_loop;

/* Rounding up uses all of a quota, and is throttled for less than one core's worth. */
int wb_core_count(void) {
    cpu_set_t cores;
    int allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return (int)fmin(allowed, ceil(wb_cpu_quota("")));
}

static void *run_loop(void *argument) {
    parallel_loop *loop = argument;
    for (;;) {
        size_t index = atomic_fetch_add(&loop->next_index, 1);
        if (index >= loop->count)
            return NULL;
        loop->work(loop->context, index);
    }
}

/* The caller works too, and a thread with no item would be wasted. */
static size_t count_extra_threads(size_t item_count, int threads) {
    if (threads <= 1 || item_count <= 1)
        return 0;
    size_t useful = WB_MIN((size_t)threads, item_count);
    return WB_MIN(useful - 1, MOST_EXTRA_THREADS);
}

void wb_host_parallel_for(size_t count, int threads, wb_parallel_work *work, void *context) {
    parallel_loop loop = {.count = count, .work = work, .context = context};
    pthread_t extra_threads[MOST_EXTRA_THREADS];
    size_t wanted = count_extra_threads(count, threads);
    size_t started = 0;
    while (started < wanted) {
        int code = pthread_create(&extra_threads[started], NULL, run_loop, &loop);
        if (code != 0)
            break; /* a thread that cannot start costs only time */
        started++;
    }
    run_loop(&loop);
    for (size_t i = 0; i < started; i++)
        pthread_join(extra_threads[i], NULL);
}
