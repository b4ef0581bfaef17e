/* The threads that analyse the queue's tracks and refresh stale ones, in a server or in a worker of its own.
 */
#ifndef WB_HTTP_JOBS_WORKER_H
#define WB_HTTP_JOBS_WORKER_H

#include "http/service.h"

/* They run until the service stops, and then give their jobs back. */
bool wb_start_workers(wb_service *service, wb_error *error);

#endif
