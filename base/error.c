#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void wb_error_set(wb_error *error, wb_error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;
}

void wb_error_add_context(wb_error *error, const char *format, ...) {
    wb_error inner = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, ": %.*s", (int)sizeof inner.message,
             inner.message);
}
