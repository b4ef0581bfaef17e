/* Folds any channels into one or two. */
#ifndef WB_HOST_AUDIO_DECODE_DOWNMIX_H
#define WB_HOST_AUDIO_DECODE_DOWNMIX_H

#include "host/audio/decode/decoder.h"

/* Zeroed, it is at a track's start. */
typedef struct {
    float sum_energy;        /* recently, of a stereo pair's sum */
    float difference_energy; /* and of its difference */
    bool inverted;           /* the right channel is now taken with its sign changed */
    size_t inverted_frames;
} wb_downmix;

/* Mixes a block that `decoder` has just read into `channels` (1 or 2). Samples that are not finite or
 * absurdly large become 0. Mono uses every channel, and undoes a pair that would cancel. */
void wb_downmix_block(wb_downmix *downmix, const wb_decoder *decoder, float *frames, size_t count,
                      int channels, float *mixed);

#endif
