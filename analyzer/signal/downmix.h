/* The sound that Warpbeat takes, and folding its channels into one or two. A frame is one sample of each
 * channel. */
#ifndef WB_ANALYZER_SIGNAL_DOWNMIX_H
#define WB_ANALYZER_SIGNAL_DOWNMIX_H

#include "base/text.h"

#define WB_DEFAULT_MOST_SECONDS 7200.0

enum {
    WB_MOST_CHANNELS = 8,           /* 7.1 */
    WB_DOWNMIX_BLOCK_FRAMES = 4096, /* the phase is judged once for each block */
};

typedef struct {
    long rate;
    int channels;
    bool vorbis_order; /* the centre is channel 1, not 2 */
} wb_layout;

/* The message has no subject, and starts with "has". */
bool wb_check_layout(wb_layout layout, wb_error *error);

/* Zeroed, it is at a track's start. */
typedef struct {
    float sum_energy;        /* recently, of a stereo pair's sum */
    float difference_energy; /* and of its difference */
    bool inverted;           /* the right channel is now taken with its sign changed */
    size_t inverted_frames;
} wb_downmix;

/* Mixes a block of interleaved frames into `channels` (1 or 2). Samples that are not finite or absurdly large
 * become 0. Mono uses every channel, and undoes a pair that would cancel. */
void wb_downmix_block(wb_downmix *downmix, wb_layout layout, float *frames, size_t count, int channels,
                      float *mixed);

/* At the track's end: adds a warning if it had to undo such a pair. */
void wb_downmix_warnings(const wb_downmix *downmix, wb_layout layout, wb_texts *warnings);

#endif
