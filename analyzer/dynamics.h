/* How loud and how busy the music is, always against the track's own loudest passages. */
#ifndef WB_ANALYZER_DYNAMICS_H
#define WB_ANALYZER_DYNAMICS_H

#include "analyzer/features.h"

/* The power of a frame under which the track counts as silent. */
float wb_silence_power(const wb_features *features);

/* Fills the analysis's envelopes and intensity. Its onsets must be there. */
void wb_measure_dynamics(const wb_features *features, wb_analysis *analysis);

static inline float wb_frame_power(const wb_energy_frame *frame) {
    return frame->power[WB_BAND_LOW] + frame->power[WB_BAND_MID] + frame->power[WB_BAND_HIGH];
}

#endif
