/* What every part of a running server shares. */
#ifndef WB_HTTP_SERVICE_H
#define WB_HTTP_SERVICE_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "store/store.h"

typedef struct {
    const char *data, *address;
    const char *token; /* from the environment; may be NULL */
    int port, workers, most_queued;
    long long most_bytes;
    double most_seconds, timeout_seconds;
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
} wb_service;

/* A line on standard error, after the time. Control characters are escaped. */
void wb_log(const char *format, ...) WB_PRINTF(1);

/* Waits on a semaphore for at most this long. */
bool wb_wait_for(sem_t *semaphore, int seconds);

#endif
