#include "host/options/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { CELLS = 30 };

void wb_show_progress(void *label, double share) {
    static _Thread_local int shown = -1;
    int percent = share < 1 ? (int)(100 * share) : -1, filled = percent * CELLS / 100;
    if (percent == shown || !isatty(STDERR_FILENO))
        return;
    if (percent < 0)
        fputs("\r\033[K", stderr);
    else
        fprintf(stderr, "\r%s [%.*s%*s] %2d%%", (const char *)label, filled,
                "==============================", CELLS - filled, "", percent);
    shown = percent;
}
