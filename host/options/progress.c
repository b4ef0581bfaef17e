#include "host/options/progress.h"

#include <stdio.h>
#include <unistd.h>

#define FULL_BAR "=============================="

enum { BAR_CELLS = sizeof FULL_BAR - 1, NO_BAR = -1 };

void wb_show_progress(void *label, double share) {
    static _Thread_local int shown_percent = NO_BAR;
    int percent = share < 1 ? (int)(100 * share) : NO_BAR;
    if (percent == shown_percent || !isatty(STDERR_FILENO))
        return;
    shown_percent = percent;
    if (percent < 0) {
        fputs("\r\033[K", stderr); /* to the start of the line, and erase it */
        return;
    }
    int filled_cells = percent * BAR_CELLS / 100;
    fprintf(stderr, "\r%s [%-*.*s] %2d%%", (const char *)label, BAR_CELLS, filled_cells, FULL_BAR, percent);
}
