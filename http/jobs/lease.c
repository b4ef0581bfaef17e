#include "http/jobs/lease.h"

#include <unistd.h>

#include "base/numbers.h"
#include "host/system/process.h"

/* New progress is written this often. Shorter moves a progress bar more smoothly, with more writes. */
#define PROGRESS_SECONDS 0.4
/* Only a finished job shows 1. */
#define MOST_SHARE 0.99

enum {
    RENEWALS_PER_LEASE = 4,    /* so that a lease outlives a few renewals that fail */
    TICK_MICROSECONDS = 20000, /* ending a lease waits this long at most for the thread to notice */
};

static void *keep_renewing(void *context) {
    wb_lease *lease = context;
    double renewal_seconds = lease->service->options.lease_seconds / RENEWALS_PER_LEASE;
    double renewed_at = wb_now();
    double renewed_share = 0;
    while (!lease->ended && !lease->lost) {
        double share = lease->share;
        double interval = share == renewed_share ? renewal_seconds : fmin(PROGRESS_SECONDS, renewal_seconds);
        if (wb_now() >= renewed_at + interval) {
            renewed_at = wb_now();
            renewed_share = share;
            wb_error error;
            bool renewed = lease->renew(lease->service->store, lease->claim, share, &error);
            lease->lost = !renewed && error.kind == WB_ERROR_STALE;
        }
        usleep(TICK_MICROSECONDS);
    }
    return NULL;
}

bool wb_lease_begin(wb_lease *lease, wb_service *service, const json_t *claim, wb_lease_renewer *renew,
                    wb_error *error) {
    *lease = (wb_lease){.service = service, .claim = claim, .renew = renew};
    lease->has_thread = pthread_create(&lease->thread, NULL, keep_renewing, lease) == 0;
    if (!lease->has_thread)
        return wb_fail_as(error, WB_ERROR_BUSY, "cannot start a thread");
    return true;
}

void wb_lease_end(wb_lease *lease) {
    lease->ended = true;
    if (lease->has_thread)
        pthread_join(lease->thread, NULL);
}

static bool note_progress(void *context, double share) {
    wb_lease *lease = context;
    lease->share = wb_clamp(share, 0, MOST_SHARE);
    return !lease->service->stopping && !lease->lost;
}

void wb_lease_watch_task(wb_lease *lease, wb_task *task) {
    task->on_progress = note_progress;
    task->progress_context = lease;
}
