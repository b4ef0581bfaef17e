/* Allocation and growable arrays for the programs. Every input is bounded by a limit, so running out
 * of memory ends the process with a message. level/ is linked into games and does not use these. */
#ifndef WB_BASE_MEMORY_H
#define WB_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* Zeroed memory; never NULL. */
void *wb_allocate(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
/* Returns `pointer`, or ends the process if a library's allocation gave NULL. */
void *wb_must(void *pointer) __attribute__((returns_nonnull));
char *wb_copy_text(const char *text) __attribute__((returns_nonnull));
/* Makes room for `wanted` items, at least doubling. */
void *wb_grow(void *items, size_t *capacity, size_t wanted, size_t size) __attribute__((returns_nonnull));
/* qsort that accepts an empty list. Comparisons must be total, so that every libc agrees. */
void wb_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#define WB_NEW(type, count) ((type *)wb_allocate(count, sizeof(type)))
#define WB_COUNT(array) (sizeof(array) / sizeof *(array))

#define WB_LIST(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

#define WB_RESERVE(list, wanted) \
    ((list)->items = wb_grow((list)->items, &(list)->capacity, wanted, sizeof *(list)->items))
#define WB_PUSH(list, ...) (WB_RESERVE(list, (list)->count + 1), (list)->items[(list)->count++] = __VA_ARGS__)
#define WB_SORT(list, compare) wb_sort((list)->items, (list)->count, sizeof *(list)->items, compare)
#define WB_CLEAR(list) (free((list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)
#define WB_EACH(item, list) \
    for (__typeof__(&*(list)->items) item = (list)->items; item && item < (list)->items + (list)->count; \
         item++)

typedef WB_LIST(double) wb_doubles;
typedef WB_LIST(char *) wb_texts;

#endif
