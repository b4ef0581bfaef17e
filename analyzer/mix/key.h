/* Finds the one major or minor key that best fits a whole track. */
#ifndef WB_ANALYZER_MIX_KEY_H
#define WB_ANALYZER_MIX_KEY_H

#include "analyzer/mix/long_frames.h"
#include "analyzer/mix/meters.h"

enum { WB_KEY_STEPS_PER_SEMITONE = 10, WB_KEY_STEPS = WB_PITCH_CLASSES * WB_KEY_STEPS_PER_SEMITONE };

/* How much has sounded at each step of the octave from C. */
typedef struct {
    double tones[WB_KEY_STEPS];
    double bass_notes[WB_KEY_STEPS]; /* the lowest tone of each frame */
} wb_octave_weights;

/* Zeroed, it is at a track's start. The caller clears its blocks. */
typedef struct {
    WB_LIST(wb_octave_weights) blocks; /* of a few seconds of sound each */
    size_t frame_count;                /* that had a tone */
} wb_key_meter;

void wb_key_meter_add(wb_key_meter *meter, const wb_long_frame *frame);
wb_musical_key wb_key_meter_read(const wb_key_meter *meter);

#endif
