/* The one error type. A function that can fail returns false or NULL and says why here. */
#ifndef WB_BASE_ERROR_H
#define WB_BASE_ERROR_H

#include <stdbool.h>

typedef enum {
    WB_ERROR_INPUT,     /* what the user gave cannot be used */
    WB_ERROR_USAGE,     /* the command line is wrong */
    WB_ERROR_NOT_FOUND, /* a record that was asked for does not exist */
    WB_ERROR_LIMIT,     /* a documented limit was passed */
    WB_ERROR_FULL,      /* the disk is full */
    WB_ERROR_CONFLICT,  /* the state of a record forbids it */
    WB_ERROR_STALE,     /* someone else changed the record first */
    WB_ERROR_BUSY,      /* it may work later */
    WB_ERROR_AWAY,      /* another machine does not answer */
    WB_ERROR_CANCELLED, /* the caller asked to stop */
    WB_ERROR_SYSTEM,    /* any other fault of the machine */
} wb_error_kind;

typedef struct {
    wb_error_kind kind;
    char message[512];
} wb_error;

/* To mingw-w64, plain "printf" is Microsoft's, which has no %zu. */
#ifdef __MINGW32__
#define WB_FORMATS gnu_printf
#else
#define WB_FORMATS printf
#endif
#define WB_PRINTF(format_index) __attribute__((format(WB_FORMATS, format_index, (format_index) + 1)))

void wb_error_set(wb_error *error, wb_error_kind kind, const char *format, ...) WB_PRINTF(3);
/* Puts "context: " before the message. */
void wb_error_add_context(wb_error *error, const char *format, ...) WB_PRINTF(2);

/* Each is false, so that `return wb_fail(...)` reports and leaves. Use them only after `return`. */
#define wb_fail(error, ...) (wb_error_set(error, WB_ERROR_INPUT, __VA_ARGS__), false)
#define wb_fail_as(error, kind, ...) (wb_error_set(error, kind, __VA_ARGS__), false)
#define wb_fail_within(error, ...) (wb_error_add_context(error, __VA_ARGS__), false)

#endif
