/* What every part of a running server or worker shares. */
#ifndef WB_HTTP_SERVICE_H
#define WB_HTTP_SERVICE_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "http/jobs/analysis_cache.h"
#include "http/jobs/slots.h"
#include "http/log.h"
#include "http/timeline_cache.h"
#include "http/watchdog.h"
#include "store/store.h"

typedef struct {
    wb_store_place store;
    const char *address;
    int port;
    const char *token; /* from the environment; may be NULL */
    int workers;
    int most_queued;
    long long most_bytes;   /* of an upload */
    double most_seconds;    /* of its audio */
    double timeout_seconds; /* for a client that is idle or slow */
    double lease_seconds;
} wb_service_options;

typedef struct {
    wb_service_options options;
    wb_store *store;
    char features_version[WB_HASH_SIZE]; /* of those that this build writes */
    wb_analysis_cache analyses;
    wb_timeline_cache timelines;
    const wb_watchdog *connections; /* NULL in a worker */
    bool on_loopback;
    atomic_bool stopping;
    atomic_int open_uploads;
    atomic_int open_requests;
    atomic_llong jobs_ready;
    atomic_llong jobs_failed;
    atomic_int running_analyses;
    sem_t job_signal;      /* wakes a worker */
    sem_t encoding_signal; /* wakes the thread beside one that encodes audio */
    wb_slots slots;
    pthread_mutex_t metering_lock;
    json_t *being_metered; /* has a key for each such track; under that lock */
    WB_LIST(pthread_t) threads;
} wb_service;

/* `service` starts zeroed. Always close it, even if this fails. */
bool wb_service_open(wb_service *service, const wb_service_options *options, wb_error *error);
void wb_service_stop(wb_service *service);
/* Stops it, and waits for its threads. */
void wb_service_close(wb_service *service);

/* The thread must end soon after the service stops. */
bool wb_start_thread(wb_service *service, void *(*run)(void *), void *context, wb_error *error);
void wb_sleep_unless_stopping(const wb_service *service, double seconds);
void wb_wake_workers(wb_service *service);

#endif
