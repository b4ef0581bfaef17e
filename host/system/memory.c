/* The memory that Warpbeat's own programs give the core. It is the C library's, so outside the core wb_free
 * and free are the same. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/host.h"

void *wb_host_allocate(size_t count, size_t size) {
    return calloc(count, size);
}

void *wb_host_reallocate(void *block, size_t size) {
    return realloc(block, size);
}

void wb_host_free(void *block) {
    free(block);
}

/* Every input is bounded by a limit, and the service does its heavy work in child processes, so ending is
 * the right answer here. */
void wb_host_out_of_memory(void) {
    fputs("warpbeat: out of memory\n", stderr);
    _exit(EXIT_FAILURE);
}
