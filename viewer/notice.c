#include "viewer/notice.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "host/system/process.h"

/* Long enough to read it. */
#define LEAST_SECONDS 2.5
#define CHARACTERS_PER_SECOND 20.0

void wb_post_notice(wb_notice *notice, bool verbose, const char *format, va_list arguments) {
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    notice->until = wb_now() + fmax((double)strlen(notice->text) / CHARACTERS_PER_SECOND, LEAST_SECONDS);
    if (verbose)
        fprintf(stderr, "%s\n", notice->text);
}

const char *wb_notice_text(const wb_notice *notice) {
    return wb_now() < notice->until ? notice->text : NULL;
}
