/* Memory from the game's allocator, with a record of every block. When some is refused, the work is abandoned
 * and the whole heap is freed, so the core needs no check after each allocation. */
#ifndef WB_BINDINGS_LIBRARY_HEAP_H
#define WB_BINDINGS_LIBRARY_HEAP_H

#include <stdatomic.h>

#include "bindings/library/warpbeat.h"

typedef struct wb_heap_block wb_heap_block;

/* Several threads may take and free its blocks at once. */
typedef struct {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
    void *context;
    atomic_bool is_locked;
    wb_heap_block *newest;
} wb_heap;

void wb_heap_begin(wb_heap *heap, const warpbeat_host *host);
/* Frees every block, and leaves the heap empty. */
void wb_heap_clear(wb_heap *heap);

/* Memory that is not zeroed, or NULL. */
void *wb_heap_take(wb_heap *heap, size_t size);
size_t wb_heap_size_of(const void *memory);
/* Takes a block out of its heap's record, so that it outlasts the heap. */
void wb_heap_detach(void *memory);
/* Frees a block, detached or not. */
void wb_heap_free(void *memory);

#endif
