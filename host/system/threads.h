/* The threads behind base/host.h's wb_host_parallel_for. */
#ifndef WB_HOST_SYSTEM_THREADS_H
#define WB_HOST_SYSTEM_THREADS_H

#include "base/host.h"

/* The cores that this process may use, within its container's quota. */
int wb_core_count(void);

#endif
