#include "http/work/worker.h"

#include <unistd.h>

#include "base/numbers.h"
#include "host/system/process.h"
#include "http/work/task.h"

#define PROGRESS_SECONDS 0.4
#define LEAST_CPU_SECONDS 60.0
#define CPU_SHARE 0.25 /* of the longest audio; a job needs about a fortieth */
#define FIRST_PAUSE_SECONDS 0.25
#define LONGEST_PAUSE_SECONDS 4.0
#define COLLECTION_SECONDS 60.0

enum { BEATS_A_LEASE = 4, TICK_MICROSECONDS = 20000 };

typedef struct {
    wb_service *service;
    const json_t *job;
    _Atomic double share;
    atomic_bool ended, lost;
} running;

/* On a thread of its own, so that the lease also holds while files travel to and from the store. */
static void *keep_lease(void *context) {
    running *self = context;
    double told_at = wb_now(), told_share = 0;
    for (; !self->ended && !self->lost; usleep(TICK_MICROSECONDS)) {
        double share = self->share, beat = self->service->options.lease_seconds / BEATS_A_LEASE;
        if (wb_now() < told_at + (share != told_share ? fmin(PROGRESS_SECONDS, beat) : beat))
            continue;
        wb_error error;
        told_at = wb_now(), told_share = share;
        self->lost =
            !wb_store_update_job(self->service->store, self->job,
                                 &(wb_job_update){.status = "analyzing", .progress = share}, &error) &&
            error.kind == WB_ERROR_STALE;
    }
    return NULL;
}

static bool watch(void *context, double share) {
    running *self = context;
    self->share = wb_clamp(share, 0, 0.99);
    return !self->service->stopping && !self->lost;
}

/* Returns the next pause, which is longer. */
static double back_off(const wb_service *service, double seconds) {
    for (double until = wb_now() + seconds; wb_now() < until && !service->stopping;)
        usleep(TICK_MICROSECONDS);
    return fmin(2 * seconds, LONGEST_PAUSE_SECONDS);
}

/* Waits out an outage, so that finished work is not thrown away. */
static bool update_patiently(const running *self, const wb_job_update *update, wb_error *error) {
    for (double pause = FIRST_PAUSE_SECONDS;
         !wb_store_update_job(self->service->store, self->job, update, error);) {
        bool passing = error->kind == WB_ERROR_AWAY || error->kind == WB_ERROR_BUSY ||
                       (error->kind == WB_ERROR_FULL && !update->folder);
        if (!passing || self->service->stopping || self->lost)
            return false;
        if (pause == FIRST_PAUSE_SECONDS)
            wb_log("waiting for the store: %s", error->message);
        pause = back_off(self->service, pause);
    }
    return true;
}

static bool analyze(running *self, wb_error *error) {
    wb_task task;
    json_t *answer = NULL;
    double most_seconds = self->service->options.most_seconds;
    if (wb_task_begin(&task, self->service->store, error) &&
        wb_task_give(&task, "source", json_string_value(json_object_get(self->job, "id")), error)) {
        task.watch = watch, task.context = self;
        answer = wb_task_run(
            &task,
            wb_must(json_pack("{ss ss sf sf}", "kind", "analyze", "name",
                              json_string_value(json_object_get(self->job, "name")), "most_seconds",
                              most_seconds, "cpu_seconds", LEAST_CPU_SECONDS + CPU_SHARE * most_seconds)),
            error);
    }
    wb_job_update done = {.status = "ready",
                          .progress = 1,
                          .title = json_string_value(json_object_get(answer, "title")),
                          .summary = json_object_get(answer, "summary"),
                          .folder = task.results};
    bool ok = answer && update_patiently(self, &done, error);
    json_decref(answer);
    wb_task_end(&task);
    return ok;
}

/* A full disk, an outage or a shutdown is not the track's fault, so it waits its turn again. */
static void give_up(const running *self, const char *id, const wb_error *error) {
    bool outage = error->kind == WB_ERROR_FULL || error->kind == WB_ERROR_AWAY,
         again = outage || error->kind == WB_ERROR_BUSY;
    wb_job_update update = {.status = again ? "queued" : "failed"};
    update.error = error->kind == WB_ERROR_FULL ? "the server's disk is full; the track will be tried again"
                   : error->kind == WB_ERROR_SYSTEM
                       ? "the server met a fault, which its log describes; upload the track again to retry"
                   : again ? NULL
                           : error->message;
    wb_error later;
    if (update_patiently(self, &update, &later)) {
        self->service->jobs_failed += !again;
        wb_log("track %s %s: %s", id, again ? "was put back" : "failed", error->message);
    } else {
        wb_log("track %s was dropped: %s", id, later.message);
    }
    if (outage)
        back_off(self->service, LONGEST_PAUSE_SECONDS);
}

static void run_job(wb_service *service, const json_t *job) {
    const char *id = json_string_value(json_object_get(job, "id"));
    double began = wb_now();
    running self = {.service = service, .job = job};
    wb_error error;
    pthread_t heart;
    wb_log("track %s is being analysed", id);
    bool beating = !pthread_create(&heart, NULL, keep_lease, &self) ||
                   wb_fail_as(&error, WB_ERROR_BUSY, "cannot start a thread");
    if (beating && analyze(&self, &error)) {
        service->jobs_ready++;
        wb_log("track %s is ready after %.1f s", id, wb_now() - began);
    } else {
        give_up(&self, id, &error);
    }
    self.ended = true;
    if (beating)
        pthread_join(heart, NULL);
}

/* It is woken for a new job, and looks by itself only for a lapsed one. */
static void *work(void *context) {
    wb_service *service = context;
    for (double pause = FIRST_PAUSE_SECONDS; !service->stopping;) {
        wb_error error;
        json_t *job = wb_store_claim_job(service->store, service->options.lease_seconds, &error);
        bool troubled = !job && error.kind != WB_ERROR_NOT_FOUND;
        if (troubled && pause == FIRST_PAUSE_SECONDS)
            wb_log("waiting for the store: %s", error.message);
        pause = troubled ? back_off(service, pause) : FIRST_PAUSE_SECONDS;
        if (job)
            run_job(service, job);
        else if (!troubled)
            wb_wait_for(&service->jobs, (int)ceil(service->options.lease_seconds / 2));
        json_decref(job);
    }
    return NULL;
}

/* Passes on what other processes announce, and clears up after those that died. */
static void *look_out(void *context) {
    wb_service *service = context;
    for (double collected_at = wb_now(); !service->stopping;) {
        if (!service->options.store.database)
            back_off(service, 1);
        else if (wb_store_hears_job(service->store))
            wb_wake_workers(service);
        if (wb_now() > collected_at + COLLECTION_SECONDS)
            wb_store_collect(service->store), collected_at = wb_now();
    }
    return NULL;
}

bool wb_start_workers(wb_service *service, wb_error *error) {
    bool ok = !service->options.workers || wb_start_thread(service, look_out, service, error);
    for (int i = 0; ok && i < service->options.workers; i++)
        ok = wb_start_thread(service, work, service, error);
    return ok;
}
