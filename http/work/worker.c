#include "http/work/worker.h"

#include <unistd.h>

#include "base/process.h"
#include "http/service.h"
#include "http/work/task.h"

#define PROGRESS_SECONDS 0.4
#define LEAST_CPU_SECONDS 60.0
#define CPU_SHARE 0.25 /* of the longest audio; a job needs about a fortieth */

enum { FULL_DISK_PAUSE_SECONDS = 3 };

typedef struct {
    wb_service *service;
    json_t *job;
    double told_at, told_share;
} watcher;

static bool watch(void *context, double share) {
    watcher *self = context;
    wb_error error;
    if (share > self->told_share && share < 1 && wb_now() > self->told_at + PROGRESS_SECONDS) {
        self->told_at = wb_now(), self->told_share = share;
        if (!wb_store_update_job(self->service->store, self->job,
                                 &(wb_job_update){.status = "analyzing", .progress = share}, &error) &&
            error.kind == WB_ERROR_STALE)
            return false;
    }
    return !self->service->stopping;
}

static bool analyze(wb_service *service, json_t *job, wb_error *error) {
    wb_task task;
    json_t *answer = NULL;
    double most_seconds = service->options.most_seconds;
    watcher progress = {.service = service, .job = job};
    if (wb_task_begin(&task, service->store, error) &&
        wb_task_give(&task, "source", json_string_value(json_object_get(job, "id")), error)) {
        task.watch = watch, task.context = &progress;
        answer = wb_task_run(&task,
                             wb_must(json_pack("{ss sO sf sf}", "kind", "analyze", "name",
                                               json_object_get(job, "name"), "most_seconds", most_seconds,
                                               "cpu_seconds", LEAST_CPU_SECONDS + CPU_SHARE * most_seconds)),
                             error);
    }
    wb_job_update done = {.status = "ready",
                          .progress = 1,
                          .title = json_string_value(json_object_get(answer, "title")),
                          .summary = json_object_get(answer, "summary"),
                          .folder = task.results};
    bool ok = answer && wb_store_update_job(service->store, job, &done, error);
    json_decref(answer);
    wb_task_end(&task);
    return ok;
}

static void pause_unless_stopping(const wb_service *service, int seconds) {
    for (int tenth = 0; tenth < 10 * seconds && !service->stopping; tenth++)
        usleep(100000);
}

/* A full disk or a shutdown is not the track's fault, so it waits its turn again. */
static void run_job(wb_service *service, json_t *job) {
    const char *id = json_string_value(json_object_get(job, "id"));
    double began = wb_now();
    wb_error error, later;
    if (analyze(service, job, &error)) {
        service->jobs_ready++;
        wb_log("track %s is ready after %.1f s", id, wb_now() - began);
        return;
    }
    bool again = error.kind == WB_ERROR_FULL || error.kind == WB_ERROR_BUSY || error.kind == WB_ERROR_STALE;
    service->jobs_failed += !again;
    wb_log("track %s %s: %s", id, again ? "was put back" : "failed", error.message);
    wb_job_update update = {.status = again ? "queued" : "failed"};
    update.error = error.kind == WB_ERROR_FULL ? "the server's disk is full; the track will be tried again"
                   : error.kind == WB_ERROR_SYSTEM
                       ? "the server met a fault, which its log describes; upload the track again to retry"
                   : again ? NULL
                           : error.message;
    while (!wb_store_update_job(service->store, job, &update, &later) && later.kind != WB_ERROR_STALE &&
           !service->stopping)
        pause_unless_stopping(service, 1);
    if (error.kind == WB_ERROR_FULL)
        pause_unless_stopping(service, FULL_DISK_PAUSE_SECONDS);
}

void *wb_run_worker(void *service) {
    wb_service *self = service;
    while (!self->stopping) {
        json_t *job = wb_store_claim_job(self->store, &(wb_error){0});
        if (job)
            run_job(self, job);
        else
            wb_wait_for(&self->jobs, 2);
        json_decref(job);
    }
    return NULL;
}
