/* A thread that takes tracks from the queue until the service stops. `service` is a wb_service. */
#ifndef WB_HTTP_WORK_WORKER_H
#define WB_HTTP_WORK_WORKER_H

void *wb_run_worker(void *service);

#endif
