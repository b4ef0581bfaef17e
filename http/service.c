#include "http/service.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "host/system/file.h"
#include "host/system/threads.h"

enum { LONGEST_MESSAGE = 900 };

void wb_log(const char *format, ...) {
    char message[LONGEST_MESSAGE], line[4 * LONGEST_MESSAGE + 32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    time_t now = time(NULL);
    size_t length = strftime(line, sizeof line, "%Y-%m-%dT%H:%M:%SZ ", gmtime_r(&now, &(struct tm){0}));
    for (const unsigned char *at = (const unsigned char *)message; *at; at++)
        if (*at < ' ' || *at > '~' || *at == '\\')
            length += (size_t)snprintf(line + length, sizeof line - length, "\\x%02x", *at);
        else
            line[length++] = (char)*at;
    line[length++] = '\n';
    wb_write_all(STDERR_FILENO, line, length);
}

bool wb_service_open(wb_service *service, const wb_service_options *options, wb_error *error) {
    service->options = *options;
    sem_init(&service->jobs, 0, 0);
    sem_init(&service->composers, 0, 2 * (unsigned)wb_core_count());
    json_object_seed(0);
    return (service->store = wb_store_open(&options->store, WB_STORE_SERVE, error));
}

bool wb_start_thread(wb_service *service, void *(*run)(void *), void *context, wb_error *error) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, context))
        return wb_fail_as(error, WB_ERROR_SYSTEM, "cannot start a thread");
    WB_PUSH(&service->threads, thread);
    return true;
}

void wb_wake_workers(wb_service *service) {
    int pending = 0;
    for (sem_getvalue(&service->jobs, &pending); pending < service->options.workers; pending++)
        sem_post(&service->jobs);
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
    wb_store_close(service->store);
}
