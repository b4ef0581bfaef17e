#include "bindings/library/heap.h"

#include <assert.h>
#include <stdlib.h>

#include "bindings/library/spin_lock.h"

/* Of what is handed out, in bytes. KissFFT's vectors need this, and a game's allocator may give less. */
enum { ALIGNMENT = 16 };

/* It lies just before the memory that is handed out. */
struct wb_heap_block {
    _Alignas(ALIGNMENT) void *allocated; /* as the allocator gave it */
    void (*release)(void *context, void *block);
    void *context;
    size_t size;
    wb_heap *heap; /* NULL once it is detached */
    wb_heap_block *older;
    wb_heap_block *newer;
};

static void *allocate_by_default(void *context, size_t size) {
    (void)context;
    return malloc(size);
}

static void release_by_default(void *context, void *block) {
    (void)context;
    free(block);
}

void wb_heap_begin(wb_heap *heap, const warpbeat_host *host) {
    assert(!host->allocate == !host->release);
    heap->allocate = host->allocate ? host->allocate : allocate_by_default;
    heap->release = host->release ? host->release : release_by_default;
    heap->context = host->context;
    heap->newest = NULL;
    atomic_init(&heap->is_locked, false);
}

void wb_heap_clear(wb_heap *heap) {
    while (heap->newest) {
        wb_heap_block *block = heap->newest;
        heap->newest = block->older;
        heap->release(heap->context, block->allocated);
    }
}

void *wb_heap_take(wb_heap *heap, size_t size) {
    const size_t overhead = sizeof(wb_heap_block) + ALIGNMENT - 1;
    char *allocated = size <= SIZE_MAX - overhead ? heap->allocate(heap->context, size + overhead) : NULL;
    if (!allocated)
        return NULL;
    size_t padding = (ALIGNMENT - (uintptr_t)allocated % ALIGNMENT) % ALIGNMENT;
    wb_heap_block *block = (wb_heap_block *)(allocated + padding);
    *block = (wb_heap_block){.allocated = allocated,
                             .release = heap->release,
                             .context = heap->context,
                             .size = size,
                             .heap = heap};

    wb_spin_lock(&heap->is_locked);
    block->older = heap->newest;
    if (heap->newest)
        heap->newest->newer = block;
    heap->newest = block;
    wb_spin_unlock(&heap->is_locked);
    return block + 1;
}

size_t wb_heap_size_of(const void *memory) {
    const wb_heap_block *block = (const wb_heap_block *)memory - 1;
    return block->size;
}

void wb_heap_detach(void *memory) {
    wb_heap_block *block = (wb_heap_block *)memory - 1;
    wb_heap *heap = block->heap;
    if (!heap)
        return;
    wb_spin_lock(&heap->is_locked);
    if (block->older)
        block->older->newer = block->newer;
    if (block->newer)
        block->newer->older = block->older;
    else
        heap->newest = block->older;
    wb_spin_unlock(&heap->is_locked);
    block->heap = NULL;
}

void wb_heap_free(void *memory) {
    if (!memory)
        return;
    wb_heap_detach(memory);
    const wb_heap_block *block = (const wb_heap_block *)memory - 1;
    block->release(block->context, block->allocated);
}
