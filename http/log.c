#include "http/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "host/system/file.h"

/* Even with every byte escaped a line is under 4096 bytes, which a pipe takes whole, so threads' lines never
 * mix. */
enum { MESSAGE_SIZE = 900, ESCAPE_LENGTH = sizeof "\\xff" - 1, TIME_SIZE = 32 };

void wb_log(const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    time_t now = time(NULL);
    struct tm calendar;
    gmtime_r(&now, &calendar);
    char line[TIME_SIZE + ESCAPE_LENGTH * MESSAGE_SIZE];
    size_t length = strftime(line, sizeof line, "%Y-%m-%dT%H:%M:%SZ ", &calendar);
    for (size_t i = 0; message[i]; i++) {
        unsigned char byte = (unsigned char)message[i];
        if (byte < ' ' || byte > '~' || byte == '\\') {
            snprintf(line + length, sizeof line - length, "\\x%02x", byte);
            length += ESCAPE_LENGTH;
        } else {
            line[length] = (char)byte;
            length++;
        }
    }
    line[length] = '\n';
    wb_write_all(STDERR_FILENO, line, length + 1);
}
