/* Each thread that is inside the library has a frame, which says where memory comes from and where to jump
 * when there is none. A task on one of the game's threads gets a frame of its own, so no jump ever crosses
 * the game's code. */
#include "bindings/library/call.h"

#include <assert.h>
#include <jansson.h>
#include <setjmp.h>

#include "base/numbers.h"
#include "bindings/library/spin_lock.h"
#include "bindings/library/thread_settings.h"

enum { MOST_THREADS = 16 }; /* one thread feeds all of them, and each costs a chunk of memory */

typedef struct {
    const warpbeat_host *host;
    wb_heap *heap;
    bool is_task;
    jmp_buf recovery;
} call_frame;

static _Thread_local call_frame *current_frame;

/* Returns false if memory ran out. A game's callback may call the library again, so frames nest. */
static bool run_in_frame(call_frame *frame, wb_parallel_work *work, void *context, size_t index) {
    call_frame *volatile outer_frame = current_frame;
    wb_thread_settings settings;
    wb_use_standard_settings(&settings);
    current_frame = frame;
    volatile bool has_ended = false;
    if (setjmp(frame->recovery) == 0) {
        work(context, index);
        has_ended = true;
    }
    current_frame = outer_frame;
    wb_restore_settings(&settings);
    return has_ended;
}

/* Memory. */

void wb_host_out_of_memory(void) {
    longjmp(current_frame->recovery, 1);
}

/* It never returns NULL, so neither Jansson nor the resampler has to find its own way out. */
static void *take_memory(size_t size) {
    return wb_must(wb_heap_take(current_frame->heap, size));
}

void *wb_host_allocate(size_t count, size_t size) {
    if (size && count > SIZE_MAX / size)
        wb_host_out_of_memory();
    return memset(take_memory(count * size), 0, count * size);
}

void *wb_host_reallocate(void *block, size_t size) {
    void *moved = take_memory(size);
    if (block)
        memcpy(moved, block, WB_MIN(size, wb_heap_size_of(block)));
    wb_heap_free(block);
    return moved;
}

void wb_host_free(void *block) {
    wb_heap_free(block);
}

/* The library has a Jansson of its own inside it, so this does not touch the game's. */
static void prepare_jansson_once(void) {
    static atomic_bool is_locked;
    static bool is_prepared;
    wb_spin_lock(&is_locked);
    if (!is_prepared) {
        json_set_alloc_funcs(take_memory, wb_host_free);
        json_object_seed(0);
    }
    is_prepared = true;
    wb_spin_unlock(&is_locked);
}

/* Threads. */

typedef struct {
    const call_frame *caller;
    wb_parallel_work *work;
    void *context;
    atomic_bool lacks_memory;
} parallel_job;

static void run_task(void *context, size_t index) {
    parallel_job *job = context;
    if (atomic_load(&job->lacks_memory))
        return;
    call_frame frame = {.host = job->caller->host, .heap = job->caller->heap, .is_task = true};
    if (!run_in_frame(&frame, job->work, job->context, index))
        atomic_store(&job->lacks_memory, true);
}

void wb_host_parallel_for(size_t count, int threads, wb_parallel_work *work, void *context) {
    if (threads <= 1 || count <= 1 || current_frame->is_task) {
        for (size_t i = 0; i < count; i++)
            work(context, i);
        return;
    }
    const warpbeat_host *host = current_frame->host;
    assert(host->parallel_for);
    parallel_job job = {.caller = current_frame, .work = work, .context = context};
    host->parallel_for(host->context, count, run_task, &job);
    if (atomic_load(&job.lacks_memory))
        wb_host_out_of_memory();
}

/* Calls. */

static void report(warpbeat_error *error, warpbeat_status status, const char *message) {
    if (!error)
        return;
    error->status = status;
    /* A message may quote a text that was cut short in the middle of a character. */
    wb_clean_text(error->message, sizeof error->message, message, SIZE_MAX);
}

static warpbeat_status status_of(const wb_error *error) {
    if (error->kind == WB_ERROR_CANCELLED)
        return WARPBEAT_CANCELLED;
    return error->kind == WB_ERROR_LIMIT ? WARPBEAT_OVER_LIMIT : WARPBEAT_BAD_INPUT;
}

bool wb_refuse(warpbeat_error *error, const char *message) {
    report(error, WARPBEAT_BAD_INPUT, message);
    return false;
}

bool wb_take_host(const warpbeat_host *given, warpbeat_host *host, warpbeat_error *error) {
    *host = given ? *given : (warpbeat_host){0};
    if (!host->allocate != !host->release)
        return wb_refuse(error, "the host must give both allocate and release, or neither");
    if (host->threads > 1 && !host->parallel_for)
        return wb_refuse(error, "the host has threads, but no parallel_for to run tasks on them");
    if (host->threads < 1 && host->parallel_for)
        return wb_refuse(error, "the host has a parallel_for, but does not say how many threads");
    host->threads = WB_MAX(1, WB_MIN(host->threads, MOST_THREADS));
    return true;
}

typedef struct {
    wb_call_work *work;
    void *context;
    bool has_succeeded;
    wb_error error;
} call_job;

static void run_call(void *context, size_t index) {
    (void)index;
    call_job *job = context;
    job->has_succeeded = job->work(job->context, &job->error);
}

bool wb_call(const warpbeat_host *host, wb_heap *heap, wb_call_work *work, void *context,
             warpbeat_error *error) {
    prepare_jansson_once();
    call_frame frame = {.host = host, .heap = heap};
    call_job job = {.work = work, .context = context};
    if (!run_in_frame(&frame, run_call, &job, 0))
        report(error, WARPBEAT_OUT_OF_MEMORY, "out of memory");
    else if (!job.has_succeeded)
        report(error, status_of(&job.error), job.error.message);
    else
        report(error, WARPBEAT_OK, "");
    return job.has_succeeded;
}

typedef struct {
    wb_text_work *work;
    void *context;
    char *result;
} text_job;

/* The copy has none of the room that the buffer grew by. */
static bool write_text(void *context, wb_error *error) {
    text_job *job = context;
    wb_buffer text = {0};
    if (!job->work(job->context, &text, error))
        return false;
    job->result = wb_copy_text(text.items);
    wb_heap_detach(job->result);
    return true;
}

char *wb_call_for_text(const warpbeat_host *host, wb_text_work *work, void *context, warpbeat_error *error) {
    wb_heap heap;
    wb_heap_begin(&heap, host);
    text_job job = {.work = work, .context = context};
    wb_call(host, &heap, write_text, &job, error);
    wb_heap_clear(&heap);
    return job.result;
}

/* Progress. */

static bool report_stage(void *context, double share) {
    wb_stage *stage = context;
    const warpbeat_host *host = stage->host;
    stage->reached = fmax(stage->reached, wb_mix(stage->start, stage->end, share));
    return !host->progress || host->progress(host->context, stage->reached);
}

wb_progress wb_progress_of(wb_stage *stage) {
    return (wb_progress){report_stage, stage};
}
