#include "http/timeline_cache.h"

#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"

void wb_release_timeline_bytes(void *bytes) {
    wb_cached_timeline *timeline = (void *)((char *)bytes - offsetof(wb_cached_timeline, bytes));
    if (atomic_fetch_sub(&timeline->users, 1) == 1)
        free(timeline);
}

void wb_timeline_cache_open(wb_timeline_cache *cache) {
    *cache = (wb_timeline_cache){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void wb_timeline_cache_close(wb_timeline_cache *cache) {
    for (size_t i = 0; i < WB_CACHED_TIMELINES; i++)
        if (cache->places[i])
            wb_release_timeline_bytes(cache->places[i]->bytes);
}

static wb_cached_timeline **place_of(wb_timeline_cache *cache, const char *key) {
    return &cache->places[crc32_z(0, (const Bytef *)key, strlen(key)) % WB_CACHED_TIMELINES];
}

wb_cached_timeline *wb_find_cached_timeline(wb_timeline_cache *cache, const char *key) {
    wb_cached_timeline **place = place_of(cache, key);
    pthread_mutex_lock(&cache->lock);
    wb_cached_timeline *found = *place && strcmp((*place)->key, key) == 0 ? *place : NULL;
    if (found)
        found->users++;
    pthread_mutex_unlock(&cache->lock);
    return found;
}

wb_cached_timeline *wb_cache_timeline(wb_timeline_cache *cache, const wb_cached_timeline *description,
                                      int file) {
    struct stat status;
    if (fstat(file, &status) != 0 || status.st_size > WB_LARGEST_CACHED_TIMELINE_BYTES)
        return NULL;
    wb_cached_timeline *timeline = wb_must(malloc(sizeof *timeline + (size_t)status.st_size));
    *timeline = *description;
    timeline->size = (size_t)status.st_size;
    timeline->users = 2;
    if (pread(file, timeline->bytes, timeline->size, 0) != status.st_size) {
        free(timeline);
        return NULL;
    }
    wb_cached_timeline **place = place_of(cache, timeline->key);
    pthread_mutex_lock(&cache->lock);
    wb_cached_timeline *replaced = *place;
    *place = timeline;
    pthread_mutex_unlock(&cache->lock);
    if (replaced)
        wb_release_timeline_bytes(replaced->bytes);
    return timeline;
}
