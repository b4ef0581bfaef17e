/* Keeps a claim on a job alive. It has a thread of its own, so that the lease also holds while files travel
 * to and from the store. */
#ifndef WB_HTTP_JOBS_LEASE_H
#define WB_HTTP_JOBS_LEASE_H

#include "http/jobs/task.h"
#include "http/service.h"

/* Renews the lease, and may record the share that is done. Fails as stale if the claim has been lost. */
typedef bool wb_lease_renewer(wb_store *store, const json_t *claim, double share, wb_error *error);

typedef struct {
    wb_service *service;
    const json_t *claim;
    wb_lease_renewer *renew;
    _Atomic double share;
    atomic_bool lost;
    atomic_bool ended;
    bool has_thread;
    pthread_t thread;
} wb_lease;

/* Always end a lease, even if this fails. */
bool wb_lease_begin(wb_lease *lease, wb_service *service, const json_t *claim, wb_lease_renewer *renew,
                    wb_error *error);
void wb_lease_end(wb_lease *lease);

/* Passes the task's progress on, and stops its child if the claim is lost or the service stops. */
void wb_lease_watch_task(wb_lease *lease, wb_task *task);

#endif
