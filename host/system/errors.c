#include "host/system/errors.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void wb_error_set_system(wb_error *error, const char *format, ...) {
    int code = errno;
    char action[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    bool out_of_space = code == ENOSPC || code == EFBIG || code == EDQUOT;
    wb_error_set(error, out_of_space ? WB_ERROR_FULL : WB_ERROR_SYSTEM, "%s: %s", action, strerror(code));
}
