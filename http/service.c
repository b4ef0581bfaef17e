#include "http/service.h"

#include <unistd.h>

#include "host/system/process.h"
#include "host/system/threads.h"
#include "http/jobs/child_program.h"
#include "http/jobs/features_version.h"

enum {
    /* More would only share the same cores, and each child may take a lot of memory. */
    TASK_SLOTS_PER_CORE = 2,
    /* A request waits this long for a slot. Longer rides out a larger burst, and answers an overload later.
     */
    SLOT_WAIT_SECONDS = 20,
    TICK_MICROSECONDS = 20000, /* how soon a sleeper notices that the service is stopping */
};

bool wb_service_open(wb_service *service, const wb_service_options *options, wb_error *error) {
    service->options = *options;
    wb_analysis_cache_open(&service->analyses);
    sem_init(&service->job_signal, 0, 0);
    sem_init(&service->task_slots, 0, TASK_SLOTS_PER_CORE * (unsigned)wb_core_count());
    json_object_seed(0); /* Jansson asks for this before threads use it */
    if (!wb_open_child_program(error) || !wb_features_version(service->features_version, error))
        return false;
    service->store = wb_store_open(&options->store, WB_STORE_SERVE, error);
    return service->store != NULL;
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
void wb_wake_workers(wb_service *service) {
    int pending = 0;
    sem_getvalue(&service->job_signal, &pending);
    for (; pending < service->options.workers; pending++)
        sem_post(&service->job_signal);
}

bool wb_take_task_slot(wb_service *service, wb_error *error) {
    if (!wb_wait_semaphore(&service->task_slots, SLOT_WAIT_SECONDS))
        return wb_fail_as(error, WB_ERROR_BUSY, "too many levels are being made; try again");
    return true;
}

void wb_release_task_slot(wb_service *service) {
    sem_post(&service->task_slots);
}
