/* What sounds during one step: its harmony, its timbre and its attacks. */
#ifndef WB_ANALYZER_BARS_STEP_SOUND_H
#define WB_ANALYZER_BARS_STEP_SOUND_H

#include "analyzer/bars/steps.h"

enum {
    WB_STEP_CHROMA = 32, /* the bands of one octave, padded with zeros to whole vectors */
    WB_STEP_TONES = 192, /* bands from 45 Hz to 5 kHz */
    WB_STEP_TIMBRES = 16,
    WB_STEP_LATE_ATTACKS = 4,
};

/* All floats, so that a run of sounds can be summed as one array. Levels are in tens of decibels. */
typedef struct {
    float tones[WB_STEP_TONES];  /* how far each band stands over its neighbours */
    float chord[WB_STEP_CHROMA]; /* the tones from 170 Hz to 3.3 kHz, folded into an octave */
    float bass[WB_STEP_CHROMA];  /* the same under 240 Hz */
    float timbre[WB_STEP_TIMBRES];
    float attack[WB_STEP_TIMBRES];           /* the rise at the step's start */
    float late_attack[WB_STEP_LATE_ATTACKS]; /* and at its middle */
    float padding[4];
} wb_step_sound;

/* `sound` starts zeroed. */
void wb_measure_step(const wb_spectrum *spectrum, int ceiling, wb_step step, wb_step_sound *sound);

#endif
