/* The analysis EQ made audible, as a chain of peaking filters two thirds of an octave apart. */
#ifndef WB_VIEWER_SOUND_EQUALIZER_H
#define WB_VIEWER_SOUND_EQUALIZER_H

#include "analyzer/eq.h"
#include "viewer/sound/stereo.h"

enum { WB_EQ_FILTERS = 15 }; /* from 25 Hz to 16 kHz */

/* A biquad in transposed direct form II, scaled so that a0 is 1. */
typedef struct {
    double b0;
    double b1;
    double b2;
    double a1;
    double a2;
    double state[WB_STEREO_CHANNELS][2];
} wb_peaking_filter;

typedef struct {
    wb_peaking_filter filters[WB_EQ_FILTERS];
} wb_equalizer;

void wb_equalizer_design(wb_equalizer *equalizer, const wb_eq *eq);
/* Filters `count` stereo frames in place. */
void wb_equalize(wb_equalizer *equalizer, float *frames, size_t count);

#endif
