/* A line of text that a window shows for a moment. */
#ifndef WB_VIEWER_NOTICE_H
#define WB_VIEWER_NOTICE_H

#include <stdarg.h>
#include <stdbool.h>

typedef struct {
    char text[600];
    double until; /* wall time */
} wb_notice;

/* If `verbose`, it is printed too. */
void wb_post_notice(wb_notice *notice, bool verbose, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* NULL once its time is up. */
const char *wb_notice_text(const wb_notice *notice);

#endif
