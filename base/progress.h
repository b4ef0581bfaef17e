/* How long work tells its caller where it has got to, and how the caller stops it. */
#ifndef WB_BASE_PROGRESS_H
#define WB_BASE_PROGRESS_H

#include "base/error.h"

/* Zeroed, it tells nobody. */
typedef struct {
    /* `share` runs from 0 to 1. Returning false cancels the work. */
    bool (*report)(void *context, double share);
    void *context;
} wb_progress;

/* Fails as WB_ERROR_CANCELLED if the caller asks to stop. */
static inline bool wb_report_progress(const wb_progress *progress, double share, wb_error *error) {
    if (progress->report && !progress->report(progress->context, share))
        return wb_fail_as(error, WB_ERROR_CANCELLED, "the work was cancelled");
    return true;
}

#endif
