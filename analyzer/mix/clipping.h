/* Finds clipping in a file's own samples, as they stream past. */
#ifndef WB_ANALYZER_MIX_CLIPPING_H
#define WB_ANALYZER_MIX_CLIPPING_H

#include "analyzer/mix/meters.h"

/* Follows one channel. Zeroed, it is at a track's start. */
typedef struct {
    float previous;    /* sample */
    size_t run_length; /* of the samples at full scale up to that one */
    double run_start;
    bool has_corner; /* the run began too sharply to be the top of a smooth wave */
} wb_clip_detector;

/* Some samples of one channel, which lie `stride` apart. */
typedef struct {
    const float *samples;
    size_t count;
    size_t stride;
    double start; /* seconds */
    double rate;
} wb_channel_block;

/* Adds the runs that end in the block to `runs`. One more block with a single 0 ends the last. */
void wb_detect_clipping(wb_clip_detector *detector, const wb_channel_block *block, wb_clipping *runs);

/* Sorts the runs, of any channels, and joins those that are close into passages. More may be added
 * afterwards. */
void wb_join_clipping(wb_clipping *runs);

#endif
