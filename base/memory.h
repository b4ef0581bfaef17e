/* Memory from the host, and lists that grow.
 *
 * Nothing here returns NULL: when the host refuses memory, wb_host_out_of_memory takes over. level/ is linked
 * into games with no such host, so it uses only base/arena.h, and checks. */
#ifndef WB_BASE_MEMORY_H
#define WB_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/host.h"

/* Zeroed memory. */
void *wb_allocate(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
char *wb_copy_text(const char *text) __attribute__((returns_nonnull));

/* `block` may be NULL. */
static inline void wb_free(const void *block) {
    wb_host_free((void *)block);
}

/* Returns `pointer`, which came from a call whose only way to fail is to run out of memory. */
void *wb_must(void *pointer) __attribute__((returns_nonnull));

/* Makes room for `wanted` items, at least doubling. */
void *wb_grow(void *items, size_t *capacity, size_t wanted, size_t size) __attribute__((returns_nonnull));

/* qsort that accepts an empty list. Comparisons must be total, so that every C library agrees. */
void wb_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#define WB_NEW(type, count) ((type *)wb_allocate(count, sizeof(type)))
/* The same from an arena. */
#define WB_TAKE(arena, type, count) ((type *)wb_must(wb_arena_take(arena, count, sizeof(type))))
#define WB_COUNT(array) (sizeof(array) / sizeof *(array))

/* A list that grows. Zeroed, it is empty. The macros below take its address. */
#define WB_LIST(type) \
    struct { \
        type *items; \
        size_t count; \
        size_t capacity; \
    }

#define WB_RESERVE(list, wanted) \
    ((list)->items = wb_grow((list)->items, &(list)->capacity, wanted, sizeof *(list)->items))
#define WB_PUSH(list, ...) (WB_RESERVE(list, (list)->count + 1), (list)->items[(list)->count++] = __VA_ARGS__)
#define WB_LAST(list) (&(list)->items[(list)->count - 1])
#define WB_SORT(list, compare) wb_sort((list)->items, (list)->count, sizeof *(list)->items, compare)

/* Frees the items, and leaves the list empty. */
#define WB_CLEAR(list) \
    do { \
        wb_free((const void *)(list)->items); \
        (list)->items = NULL; \
        (list)->count = 0; \
        (list)->capacity = 0; \
    } while (0)

/* Points `item` at each of the items, in anything that has `items` and `count`. */
#define WB_EACH(item, list) \
    for (__typeof__(*(list)->items) *item = (list)->items; item && item < (list)->items + (list)->count; \
         item++)

typedef WB_LIST(double) wb_doubles;
typedef WB_LIST(char *) wb_texts;

#endif
