/* Cuts a stream of stereo samples at WB_SAMPLE_RATE into frames of 0.37 s that overlap by half, and gives
 * their spectra. That is long enough to tell the semitones of a bass apart. */
#ifndef WB_ANALYZER_MIX_LONG_FRAMES_H
#define WB_ANALYZER_MIX_LONG_FRAMES_H

#include <math.h>
#include <stddef.h>

#include "analyzer/signal/rates.h"

enum { WB_LONG_WINDOW = 16384, WB_LONG_HOP = WB_LONG_WINDOW / 2 }; /* samples */

#define WB_LONG_BIN_HZ ((double)WB_SAMPLE_RATE / WB_LONG_WINDOW)

static inline size_t wb_long_bin_at(double hz) {
    return (size_t)lround(hz / WB_LONG_BIN_HZ);
}

/* Power spectra, as analyzer/signal/fft.h gives them. The side is half the difference of the channels. */
typedef struct {
    double time; /* of its centre */
    const float *left;
    const float *right;
    const float *side;
} wb_long_frame;

typedef struct wb_long_frames wb_long_frames;

wb_long_frames *wb_long_frames_create(void);
void wb_long_frames_destroy(wb_long_frames *frames);

/* Takes the next WB_LONG_HOP interleaved pairs of samples, or fewer at the end, and gives the frame that is
 * centred on their start. Its spectra last until the next call. */
wb_long_frame wb_next_long_frame(wb_long_frames *frames, const float *pairs, size_t count);

#endif
