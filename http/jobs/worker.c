#include "http/jobs/worker.h"

#include <math.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/process.h"
#include "host/system/threads.h"
#include "http/jobs/encoding.h"
#include "http/jobs/lease.h"
#include "http/jobs/refresh.h"

/* In an outage the pause between tries doubles from the first to the longest. */
#define FIRST_PAUSE_SECONDS 0.25
#define LONGEST_PAUSE_SECONDS 4.0
/* Deleting collects at once, so this only bounds how long the garbage of a failure waits. */
#define COLLECTION_SECONDS 60.0
/* With SQLite there are no notices to wait for. */
#define IDLE_SECONDS 1.0

static const char *job_text(const json_t *job, const char *key) {
    return json_string_value(json_object_get(job, key));
}

/* Logs the first failure of a run of them, waits, and returns the next pause, which is longer. */
static double back_off(const wb_service *service, double pause_seconds, const wb_error *error) {
    if (pause_seconds == FIRST_PAUSE_SECONDS && !service->stopping)
        wb_log("waiting for the store: %s", error->message);
    wb_sleep_unless_stopping(service, pause_seconds);
    return fmin(2 * pause_seconds, LONGEST_PAUSE_SECONDS);
}

static bool renew_job(wb_store *store, const json_t *job, double share, wb_error *error) {
    wb_job_update update = {.status = "analyzing", .progress = share};
    return wb_store_update_job(store, job, &update, error);
}

/* Waits out an outage, so that finished work is not thrown away. */
static bool update_with_retries(const wb_lease *lease, const wb_job_update *update, wb_error *error) {
    double pause_seconds = FIRST_PAUSE_SECONDS;
    while (!wb_store_update_job(lease->service->store, lease->claim, update, error)) {
        /* On a full disk a job's files are given up, which frees their room. */
        bool waits_for_room = error->kind == WB_ERROR_FULL && !update->folder;
        bool is_transient = error->kind == WB_ERROR_AWAY || error->kind == WB_ERROR_BUSY || waits_for_room;
        if (!is_transient || lease->service->stopping || lease->lost)
            return false;
        pause_seconds = back_off(lease->service, pause_seconds, error);
    }
    return true;
}

static bool analyze_and_store(wb_lease *lease, wb_task *task, wb_error *error) {
    const json_t *job = lease->claim;
    if (!wb_task_add_input(task, "source", job_text(job, "id"), error))
        return false;
    wb_lease_watch_task(lease, task);
    json_t *arguments =
        wb_decoding_arguments("analyze", job_text(job, "name"), lease->service->options.most_seconds);
    /* A track that comes alone has the cores of the idle workers too. */
    int running = ++lease->service->running_analyses;
    int threads = running == 1 ? WB_MIN(lease->service->options.workers, wb_core_count()) : 1;
    json_object_set_new(arguments, "threads", json_integer(threads));
    json_t *answer = wb_task_run(task, arguments, error);
    lease->service->running_analyses--;
    if (!answer)
        return false;
    wb_job_update done = {.status = "ready",
                          .progress = 1,
                          .title = job_text(answer, "title"),
                          .summary = json_object_get(answer, "summary"),
                          .features_version = lease->service->features_version,
                          .folder = task->outputs};
    bool ok = update_with_retries(lease, &done, error);
    json_decref(answer);
    return ok;
}

static bool analyze_track(wb_lease *lease, wb_error *error) {
    wb_task task;
    bool ok = wb_task_begin(&task, lease->service->store, error) && analyze_and_store(lease, &task, error);
    wb_task_end(&task);
    return ok;
}

/* What the track's record says of a failure, or NULL. A fault of the machine names its paths, so those words
 * go only to the log. */
static const char *public_reason(const wb_error *error) {
    switch (error->kind) {
    case WB_ERROR_FULL:
        return "the server's disk is full; the track will be tried again";
    case WB_ERROR_SYSTEM:
        return "the server met a fault, which its log describes; upload the track again to retry";
    case WB_ERROR_AWAY:
    case WB_ERROR_BUSY:
        return NULL;
    default:
        return error->message;
    }
}

/* A full disk, an outage or a shutdown is not the track's fault, so it waits its turn again. */
static void requeue_or_fail(const wb_lease *lease, const wb_error *error) {
    const char *id = job_text(lease->claim, "id");
    bool is_outage = error->kind == WB_ERROR_FULL || error->kind == WB_ERROR_AWAY;
    bool will_retry = is_outage || error->kind == WB_ERROR_BUSY;
    wb_job_update update = {.status = will_retry ? "queued" : "failed", .error = public_reason(error)};
    wb_error update_error;
    if (!update_with_retries(lease, &update, &update_error)) {
        wb_log("track %s was dropped: %s", id, update_error.message);
    } else if (will_retry) {
        wb_log("track %s was put back: %s", id, error->message);
    } else {
        lease->service->jobs_failed++;
        wb_log("track %s failed: %s", id, error->message);
    }
    if (is_outage)
        wb_sleep_unless_stopping(lease->service, LONGEST_PAUSE_SECONDS);
}

static void run_job(wb_service *service, const json_t *job) {
    const char *id = job_text(job, "id");
    double began = wb_now();
    wb_log("track %s is being analysed", id);
    wb_lease lease;
    wb_error error;
    if (wb_lease_begin(&lease, service, job, renew_job, &error) && analyze_track(&lease, &error)) {
        service->jobs_ready++;
        wb_log("track %s is ready after %.1f s", id, wb_now() - began);
    } else {
        requeue_or_fail(&lease, &error);
    }
    wb_wake_workers(service); /* for its audio, or for what waited until the queue was empty */
    wb_lease_end(&lease);
}

/* New tracks come before stale ones, since someone is waiting for them. Fails as not found if there is
 * nothing to do. */
static bool do_next_job(wb_service *service, wb_error *error) {
    json_t *job = wb_store_claim_job(service->store, service->options.lease_seconds, error);
    if (!job)
        return error->kind == WB_ERROR_NOT_FOUND && wb_refresh_next_track(service, error);
    run_job(service, job);
    json_decref(job);
    return true;
}

/* `do_next` fails as not found if there is nothing to do. */
static void work_until_stopped(wb_service *service, bool (*do_next)(wb_service *, wb_error *),
                               sem_t *signal) {
    double pause_seconds = FIRST_PAUSE_SECONDS;
    while (!service->stopping) {
        wb_error error;
        bool worked = do_next(service, &error);
        if (!worked && error.kind != WB_ERROR_NOT_FOUND) {
            pause_seconds = back_off(service, pause_seconds, &error);
            continue;
        }
        pause_seconds = FIRST_PAUSE_SECONDS;
        /* It is woken for a new job. Nobody announces a lease that lapses, so it also looks twice in each. */
        if (!worked)
            wb_wait_semaphore(signal, (int)ceil(service->options.lease_seconds / 2));
    }
}

static void *run_worker(void *context) {
    wb_service *service = context;
    work_until_stopped(service, do_next_job, &service->job_signal);
    return NULL;
}

/* It has a thread of its own, so that a new upload never waits behind a long encoding. */
static void *run_encoder(void *context) {
    wb_service *service = context;
    work_until_stopped(service, wb_encode_next_track, &service->encoding_signal);
    return NULL;
}

/* Passes on the jobs that other processes announce, and clears up after those that died. */
static void *run_housekeeper(void *context) {
    wb_service *service = context;
    double collected_at = wb_now();
    while (!service->stopping) {
        if (!service->options.store.database)
            wb_sleep_unless_stopping(service, IDLE_SECONDS);
        else if (wb_store_await_job_notice(service->store))
            wb_wake_workers(service);
        if (wb_now() > collected_at + COLLECTION_SECONDS) {
            wb_store_collect_garbage(service->store);
            collected_at = wb_now();
        }
    }
    return NULL;
}

bool wb_start_workers(wb_service *service, wb_error *error) {
    if (service->options.workers > 0 && !wb_start_thread(service, run_housekeeper, service, error))
        return false;
    for (int i = 0; i < service->options.workers; i++)
        if (!wb_start_thread(service, run_worker, service, error) ||
            !wb_start_thread(service, run_encoder, service, error))
            return false;
    return true;
}
