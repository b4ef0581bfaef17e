#include "viewer/notice.h"

#include <stdio.h>

#include "host/system/process.h"

#define NOTICE_SECONDS 2.5 /* long enough to read a line */

void wb_post_notice(wb_notice *notice, bool verbose, const char *format, va_list arguments) {
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    notice->until = wb_now() + NOTICE_SECONDS;
    if (verbose)
        fprintf(stderr, "%s\n", notice->text);
}

const char *wb_notice_text(const wb_notice *notice) {
    return wb_now() < notice->until ? notice->text : NULL;
}
