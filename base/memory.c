#include "base/memory.h"

#include <string.h>

/* A list starts with room for this many, which spares the smallest doublings. */
enum { LEAST_CAPACITY = 8 };

void *wb_must(void *pointer) {
    if (!pointer)
        wb_host_out_of_memory();
    return pointer;
}

void *wb_allocate(size_t count, size_t size) {
    return wb_must(wb_host_allocate(count ? count : 1, size));
}

char *wb_copy_text(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(wb_allocate(size, 1), text, size);
}

void *wb_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    if (items && wanted <= *capacity)
        return items;
    size_t doubled = 2 * *capacity + LEAST_CAPACITY;
    *capacity = wanted > doubled ? wanted : doubled;
    if (*capacity > SIZE_MAX / size)
        wb_host_out_of_memory();
    return wb_must(wb_host_reallocate(items, *capacity * size));
}

void wb_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}
