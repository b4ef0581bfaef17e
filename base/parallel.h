/* Independent pieces of work spread over threads. */
#ifndef WB_BASE_PARALLEL_H
#define WB_BASE_PARALLEL_H

#include <stddef.h>

/* The cores that this process may use. */
int wb_core_count(void);

/* Calls work(context, i) once for each i under `count`, on the caller and up to threads - 1 others. */
void wb_parallel_for(size_t count, int threads, void (*work)(void *context, size_t index), void *context);

#endif
