/* The host of libwarpbeat-level. Loading a level needs only memory, and reports its lack as an error. */
#include <stdlib.h>

#include "base/host.h"

void *wb_host_allocate(size_t count, size_t size) {
    return calloc(count, size);
}

void wb_host_free(void *block) {
    free(block);
}
