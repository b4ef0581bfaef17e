/* The public timelines that were fetched last, in memory. Answering from here takes no query and no file, and
 * about half the time. Any thread may use it. */
#ifndef WB_HTTP_TIMELINE_CACHE_H
#define WB_HTTP_TIMELINE_CACHE_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/hash.h"

enum { WB_TIMELINE_KEY_SIZE = 128, WB_CACHED_TIMELINES = 128, WB_LARGEST_CACHED_TIMELINE_BYTES = 1 << 19 };

typedef struct {
    atomic_int users; /* the cache, and each response that is being sent from it */
    char key[WB_TIMELINE_KEY_SIZE];
    long long revision;
    char blob[WB_HASH_SIZE];
    /* The store's count, from before the query that last found this under its key. */
    atomic_llong publication_count;
    size_t size;
    char bytes[];
} wb_cached_timeline;

/* A key has only one place, and takes it from whichever other was there. */
typedef struct {
    pthread_mutex_t lock;
    wb_cached_timeline *places[WB_CACHED_TIMELINES];
} wb_timeline_cache;

void wb_timeline_cache_open(wb_timeline_cache *cache);
void wb_timeline_cache_close(wb_timeline_cache *cache);

/* NULL if there is none. The caller releases it. */
wb_cached_timeline *wb_find_cached_timeline(wb_timeline_cache *cache, const char *key);
/* Reads the file into a new entry like `description`. NULL if it is too large. The caller releases it. */
wb_cached_timeline *wb_cache_timeline(wb_timeline_cache *cache, const wb_cached_timeline *description,
                                      int file);
/* Takes an entry's `bytes`, as libmicrohttpd gives them back. */
void wb_release_timeline_bytes(void *bytes);

#endif
