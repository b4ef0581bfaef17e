/* Errors that come from the operating system. */
#ifndef WB_HOST_SYSTEM_ERRORS_H
#define WB_HOST_SYSTEM_ERRORS_H

#include "base/error.h"

/* Appends the meaning of errno to the message, and takes the error's kind from it. */
void wb_error_set_system(wb_error *error, const char *format, ...) WB_PRINTF(2);

/* It is false, so that `return wb_fail_system(...)` reports and leaves. */
#define wb_fail_system(error, ...) (wb_error_set_system(error, __VA_ARGS__), false)

#endif
