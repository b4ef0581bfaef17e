#include "base/json_memory.h"

#include <jansson.h>
#include <sys/mman.h>

#include "base/memory.h"

enum { JSON_BLOCK = 4 << 20, JSON_ALIGNMENT = 8 };

/* Large blocks can have huge pages, which spares thousands of page faults. */
static void *take_for_json(size_t size) {
    static char *next;
    static size_t left;
    size = (size + JSON_ALIGNMENT - 1) / JSON_ALIGNMENT * JSON_ALIGNMENT;
    if (size > left) {
        left = (size / JSON_BLOCK + 1) * JSON_BLOCK;
        next = mmap(NULL, left, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        wb_must(next == MAP_FAILED ? NULL : next);
        madvise(next, left, MADV_HUGEPAGE);
    }
    left -= size, next += size;
    return next - size;
}

static void keep_for_json(void *block) {
    (void)block;
}

void wb_never_free_json(void) {
    json_set_alloc_funcs(take_for_json, keep_for_json);
}
