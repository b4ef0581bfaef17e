/* Many allocations that are freed together. A zeroed arena is empty. */
#ifndef WB_BASE_ARENA_H
#define WB_BASE_ARENA_H

#include <stddef.h>

typedef struct wb_arena_block wb_arena_block;

typedef struct {
    wb_arena_block *newest;
} wb_arena;

/* Zeroed memory, or NULL if there is none. */
void *wb_arena_take(wb_arena *arena, size_t count, size_t size);
char *wb_arena_text(wb_arena *arena, const char *text);
void wb_arena_free(wb_arena *arena);

#endif
