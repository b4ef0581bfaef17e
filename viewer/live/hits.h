/* Onsets and drum hits in a live input, told as soon as they start. */
#ifndef WB_VIEWER_LIVE_HITS_H
#define WB_VIEWER_LIVE_HITS_H

#include "analyzer/model/network.h"

/* Samples. 23 ms is the least that sets a kick apart from what lies over it. */
enum { WB_HITS_WINDOW = 1024 };

typedef struct wb_hit_finder wb_hit_finder;

wb_hit_finder *wb_hit_finder_create(void);
void wb_hit_finder_destroy(wb_hit_finder *finder);

/* Takes the next frame: the power spectrum of the newest window, and the level of the input's loud moments.
 * Says which kinds of hit start in it. */
void wb_find_hits(wb_hit_finder *finder, const float *bins, double loud_db, bool hits[WB_EVENT_KINDS]);

#endif
