/* The analyses that were used last, packed and in memory. A designer asks for the same one at each change,
 * and reading its JSON or correcting its grid takes longer than making the level. */
#ifndef WB_HTTP_JOBS_ANALYSIS_CACHE_H
#define WB_HTTP_JOBS_ANALYSIS_CACHE_H

#include <pthread.h>

#include "base/hash.h"
#include "base/text.h"

/* Three for each designer at work. Forty minutes take 3 MB, and one that is pushed out only costs time. */
enum { WB_CACHED_ANALYSES = 32 };

typedef struct {
    char key[WB_HASH_SIZE];
    wb_buffer bytes;
    unsigned long long last_use;
} wb_cached_analysis;

/* Any thread may use one. */
typedef struct {
    pthread_mutex_t lock;
    wb_cached_analysis entries[WB_CACHED_ANALYSES];
    unsigned long long uses;
} wb_analysis_cache;

void wb_analysis_cache_open(wb_analysis_cache *cache);
void wb_analysis_cache_close(wb_analysis_cache *cache);

/* Appends the analysis to `bytes` if it is there. */
bool wb_find_cached_analysis(wb_analysis_cache *cache, const char *key, wb_buffer *bytes);
/* Takes the bytes. */
void wb_cache_analysis(wb_analysis_cache *cache, const char *key, wb_buffer bytes);

#endif
