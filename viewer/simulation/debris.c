/* A cache of bursts, from which the one least recently used is dropped. */
#include "viewer/simulation/debris.h"

#include <ode/ode.h>
#include <stddef.h>
#include <string.h>

#include "base/memory.h"

/* All of a shape but the padding at its end. It is compared as bytes, so that a NaN equals itself. */
#define SHAPE_BYTES (offsetof(wb_burst_shape, life) + sizeof(float))
_Static_assert(sizeof(wb_burst_shape) - SHAPE_BYTES < sizeof(uint64_t), "life is a shape's last field");

typedef struct {
    unsigned char shape[SHAPE_BYTES];
    wb_burst *burst; /* NULL in an unused entry */
    uint64_t last_use;
} cache_entry;

struct wb_debris {
    cache_entry entries[WB_MOST_CACHED_BURSTS];
    uint64_t use_count;
};

wb_debris *wb_debris_create(void) {
    /* ODE counts its users, and fails only for want of memory. */
    if (!dInitODE2(0) || !dAllocateODEDataForThread(dAllocateFlagBasicData))
        wb_must(NULL);
    return WB_NEW(wb_debris, 1);
}

void wb_debris_destroy(wb_debris *debris) {
    if (!debris)
        return;
    for (int i = 0; i < WB_MOST_CACHED_BURSTS; i++)
        wb_burst_destroy(debris->entries[i].burst);
    wb_free(debris);
    dCloseODE();
}

static cache_entry *entry_for(wb_debris *debris, const wb_burst_shape *shape) {
    const unsigned char *bytes = (const unsigned char *)shape;
    cache_entry *oldest = &debris->entries[0];
    for (int i = 0; i < WB_MOST_CACHED_BURSTS; i++) {
        cache_entry *entry = &debris->entries[i];
        if (entry->burst && memcmp(entry->shape, bytes, SHAPE_BYTES) == 0)
            return entry;
        if (entry->last_use < oldest->last_use)
            oldest = entry;
    }
    wb_burst_destroy(oldest->burst);
    oldest->burst = wb_burst_create(shape);
    memcpy(oldest->shape, bytes, SHAPE_BYTES);
    return oldest;
}

void wb_debris_pose(wb_debris *debris, const wb_burst_shape *shape, double age, wb_debris_piece *pieces) {
    cache_entry *entry = entry_for(debris, shape);
    debris->use_count++;
    entry->last_use = debris->use_count;
    wb_burst_pose(entry->burst, age, pieces);
}
