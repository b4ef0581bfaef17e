#include "http/jobs/analysis_cache.h"

#include <stdio.h>

void wb_analysis_cache_open(wb_analysis_cache *cache) {
    *cache = (wb_analysis_cache){0};
    pthread_mutex_init(&cache->lock, NULL);
}

void wb_analysis_cache_close(wb_analysis_cache *cache) {
    for (size_t i = 0; i < WB_CACHED_ANALYSES; i++)
        WB_CLEAR(&cache->entries[i].bytes);
    pthread_mutex_destroy(&cache->lock);
}

/* The entry with the key, or else the one that has lain unused the longest. */
static wb_cached_analysis *entry_for(wb_analysis_cache *cache, const char *key) {
    wb_cached_analysis *oldest = &cache->entries[0];
    for (size_t i = 0; i < WB_CACHED_ANALYSES; i++) {
        wb_cached_analysis *entry = &cache->entries[i];
        if (strcmp(entry->key, key) == 0)
            return entry;
        if (entry->last_use < oldest->last_use)
            oldest = entry;
    }
    return oldest;
}

bool wb_find_cached_analysis(wb_analysis_cache *cache, const char *key, wb_buffer *bytes) {
    pthread_mutex_lock(&cache->lock);
    wb_cached_analysis *entry = entry_for(cache, key);
    bool is_there = strcmp(entry->key, key) == 0;
    if (is_there) {
        entry->last_use = ++cache->uses;
        wb_append(bytes, entry->bytes.items, entry->bytes.count);
    }
    pthread_mutex_unlock(&cache->lock);
    return is_there;
}

void wb_cache_analysis(wb_analysis_cache *cache, const char *key, wb_buffer bytes) {
    pthread_mutex_lock(&cache->lock);
    wb_cached_analysis *entry = entry_for(cache, key);
    WB_CLEAR(&entry->bytes);
    *entry = (wb_cached_analysis){.bytes = bytes, .last_use = ++cache->uses};
    snprintf(entry->key, sizeof entry->key, "%s", key);
    pthread_mutex_unlock(&cache->lock);
}
