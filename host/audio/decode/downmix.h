/* Folds any channels into one or two. */
#ifndef WB_HOST_AUDIO_DECODE_DOWNMIX_H
#define WB_HOST_AUDIO_DECODE_DOWNMIX_H

#include "host/audio/decode/source.h"

typedef struct {
    float together, apart; /* recent energy of the sum and of the difference of a stereo pair */
    bool flipped;          /* the right channel is now taken with its sign changed */
    size_t flipped_frames;
} wb_downmix;

/* Mixes a block that `source` has just read into `channels` (1 or 2). Samples that are not finite or
 * absurdly large become 0. Mono uses every channel, and undoes a pair that would cancel. */
void wb_downmix_block(wb_downmix *state, const wb_source *source, float *frames, size_t count, int channels,
                      float *mixed);

#endif
