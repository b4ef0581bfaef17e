#include "http/service.h"

#include <unistd.h>

#include "host/system/process.h"
#include "http/jobs/child_program.h"
#include "http/jobs/features_version.h"

/* How soon the reserve is filled again, and a failover is noticed, when no request does it. */
#define TENDING_SECONDS 2.0

enum { TICK_MICROSECONDS = 20000 }; /* how soon a sleeper notices that the service is stopping */

static void log_change(bool before, bool now, const char *trouble) {
    if (before != now)
        wb_log("%s: %s", now ? "trouble" : "no longer", trouble);
}

static void *run_tender(void *context) {
    wb_service *service = context;
    wb_store_health before = {0};
    wb_sleep_unless_stopping(service, TENDING_SECONDS);
    while (!service->stopping) {
        wb_store_tend(service->store);
        wb_store_health now;
        wb_error ignored; /* whatever needs the records reports it */
        if (wb_store_check_health(service->store, &now, &ignored)) {
            log_change(before.disk_is_full, now.disk_is_full, "the disk is full");
            log_change(before.records_are_read_only, now.records_are_read_only, "the database is read-only");
            log_change(before.bucket_is_failing, now.bucket_is_failing, "S3 is failing");
            before = now;
        }
        wb_sleep_unless_stopping(service, TENDING_SECONDS);
    }
    return NULL;
}

bool wb_service_open(wb_service *service, const wb_service_options *options, wb_error *error) {
    service->options = *options;
    wb_analysis_cache_open(&service->analyses);
    sem_init(&service->job_signal, 0, 0);
    sem_init(&service->encoding_signal, 0, 0);
    wb_slots_init(&service->slots);
    wb_timeline_cache_open(&service->timelines);
    json_object_seed(0); /* Jansson asks for this before threads use it */
    pthread_mutex_init(&service->metering_lock, NULL);
    service->being_metered = wb_must(json_object());
    if (!wb_open_child_program(error) || !wb_features_version(service->features_version, error))
        return false;
    service->store = wb_store_open(&options->store, WB_STORE_SERVE, error);
    if (!service->store)
        return false;
    wb_store_tend(service->store);
    return wb_start_thread(service, run_tender, service, error);
}

void wb_service_stop(wb_service *service) {
    service->stopping = true;
    wb_wake_workers(service);
}

void wb_service_close(wb_service *service) {
    wb_service_stop(service);
    WB_EACH (thread, &service->threads)
        pthread_join(*thread, NULL);
    WB_CLEAR(&service->threads);
    wb_analysis_cache_close(&service->analyses);
    wb_timeline_cache_close(&service->timelines);
    json_decref(service->being_metered);
    wb_store_close(service->store);
}

bool wb_start_thread(wb_service *service, void *(*run)(void *), void *context, wb_error *error) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, context) != 0)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "cannot start a thread");
    WB_PUSH(&service->threads, thread);
    return true;
}

void wb_sleep_unless_stopping(const wb_service *service, double seconds) {
    double until = wb_now() + seconds;
    while (wb_now() < until && !service->stopping)
        usleep(TICK_MICROSECONDS);
}

/* Signals do not pile up beyond one for each worker. */
static void wake(sem_t *signal, int workers) {
    int pending = 0;
    sem_getvalue(signal, &pending);
    for (; pending < workers; pending++)
        sem_post(signal);
}

void wb_wake_workers(wb_service *service) {
    wake(&service->job_signal, service->options.workers);
    wake(&service->encoding_signal, service->options.workers);
}
