/* What every part of a running server or worker shares. */
#ifndef WB_HTTP_SERVICE_H
#define WB_HTTP_SERVICE_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "store/store.h"

typedef struct {
    wb_store_place store;
    const char *address;
    const char *token; /* from the environment; may be NULL */
    int port, workers, most_queued;
    long long most_bytes;
    double most_seconds, timeout_seconds, lease_seconds;
} wb_service_options;

typedef struct {
    wb_service_options options;
    wb_store *store;
    bool on_loopback;
    atomic_bool stopping;
    atomic_int uploads, requests; /* in progress */
    atomic_llong jobs_ready, jobs_failed;
    sem_t jobs;      /* wakes a worker */
    sem_t composers; /* the children that may be making levels at once */
    WB_LIST(pthread_t) threads;
} wb_service;

/* A line on standard error, after the time. Control characters are escaped. */
void wb_log(const char *format, ...) WB_PRINTF(1);

/* `service` starts zeroed. Always close it, even if this fails. */
bool wb_service_open(wb_service *service, const wb_service_options *options, wb_error *error);
/* The thread must end soon after the service stops. */
bool wb_start_thread(wb_service *service, void *(*run)(void *), void *context, wb_error *error);
void wb_wake_workers(wb_service *service);
void wb_service_stop(wb_service *service);
/* Stops it, and waits for its threads. */
void wb_service_close(wb_service *service);

#endif
