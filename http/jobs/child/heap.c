#include "http/jobs/child/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

enum {
    /* What correcting a grid of forty minutes takes, with room to spare. Only what is touched costs memory.
     */
    HEAP_BYTES = 64 << 20,
    LARGEST_HEAP_BLOCK_BYTES = 32 << 20, /* the most that glibc allows; a larger one is mapped by itself */
    GROWING_BLOCK_BYTES = 1 << 20,       /* more than a young heap has free */
};

/* All of this is advice, so a refusal costs only time. */
void wb_use_roomy_heap(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK_BYTES);
    mallopt(M_TOP_PAD, HEAP_BYTES);
    char *old_end = sbrk(0); /* glibc keeps it on the edge of a page */
    wb_free(wb_allocate(GROWING_BLOCK_BYTES, 1));
    char *new_end = sbrk(0);
    if (new_end > old_end)
        madvise(old_end, (size_t)(new_end - old_end), MADV_HUGEPAGE);
#endif
}
