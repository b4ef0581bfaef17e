#include "http/service.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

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

bool wb_wait_for(sem_t *semaphore, int seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += seconds;
    return !sem_timedwait(semaphore, &until);
}
