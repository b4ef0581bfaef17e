#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append_reason(wb_error *error, const char *reason) {
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, ": %s", reason);
}

void wb_error_set(wb_error *error, wb_error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;
}

void wb_error_set_system(wb_error *error, const char *format, ...) {
    int code = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append_reason(error, strerror(code));
    error->kind = code == ENOSPC || code == EFBIG || code == EDQUOT ? WB_ERROR_FULL : WB_ERROR_SYSTEM;
}

void wb_error_add_context(wb_error *error, const char *format, ...) {
    wb_error inner = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append_reason(error, inner.message);
}
