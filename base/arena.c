#include "base/arena.h"

#include <stdint.h>
#include <string.h>

#include "base/host.h"

/* 64 KiB where a unit has 32 bytes: a small level fits in a few blocks. */
enum { BLOCK_UNITS = 2048 };

struct wb_arena_block {
    wb_arena_block *older;
    size_t used; /* units */
    size_t size; /* units */
    max_align_t units[];
};

void *wb_arena_take(wb_arena *arena, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size)
        return NULL;
    size_t wanted = count * size / sizeof(max_align_t) + 1;
    wb_arena_block *block = arena->newest;
    if (!block || block->size - block->used < wanted) {
        size_t units = wanted > BLOCK_UNITS ? wanted : BLOCK_UNITS;
        block = wb_host_allocate(1, sizeof *block + units * sizeof(max_align_t));
        if (!block)
            return NULL;
        block->older = arena->newest;
        block->size = units;
        arena->newest = block;
    }
    void *taken = block->units + block->used;
    block->used += wanted;
    return taken;
}

char *wb_arena_text(wb_arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = wb_arena_take(arena, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void wb_arena_free(wb_arena *arena) {
    while (arena->newest) {
        wb_arena_block *block = arena->newest;
        arena->newest = block->older;
        wb_host_free(block);
    }
}
