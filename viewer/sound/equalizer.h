/* The analysis EQ made audible, as a bank of peaking filters two thirds of an octave apart. */
#ifndef WB_VIEWER_SOUND_EQUALIZER_H
#define WB_VIEWER_SOUND_EQUALIZER_H

#include "analyzer/eq.h"

enum { WB_EQ_FILTERS = 15 };

typedef struct {
    struct wb_biquad {
        double b[3], a[3], state[2][2];
    } filters[WB_EQ_FILTERS];
} wb_equalizer;

void wb_equalizer_design(wb_equalizer *equalizer, const wb_eq *eq);
/* Stereo, in place. */
void wb_equalize(wb_equalizer *equalizer, float *frames, size_t count);

#endif
