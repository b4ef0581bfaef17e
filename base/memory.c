#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *wb_must(void *pointer) {
    if (!pointer) {
        fputs("warpbeat: out of memory\n", stderr);
        _exit(1);
    }
    return pointer;
}

void *wb_allocate(size_t count, size_t size) {
    return wb_must(calloc(count ? count : 1, size));
}

char *wb_copy_text(const char *text) {
    return wb_must(strdup(text));
}

void *wb_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    if (items && wanted <= *capacity)
        return items;
    *capacity = wanted > 2 * *capacity + 8 ? wanted : 2 * *capacity + 8;
    return wb_must(reallocarray(items, *capacity, size));
}

void wb_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}
