/* What is kept of the audio once it has streamed past. A correction reruns only what comes after this. */
#ifndef WB_ANALYZER_FEATURES_H
#define WB_ANALYZER_FEATURES_H

#include "analyzer/analysis.h"
#include "analyzer/model/network.h"
#include "analyzer/signal/rates.h"
#include "analyzer/signal/spectrogram.h"

typedef struct {
    float power[WB_BAND_KINDS]; /* where a full-scale sine is about 1.5 */
    float rise[WB_BAND_KINDS];  /* of the compressed level, over the frames before */
} wb_energy_frame;

typedef struct {
    wb_track track;
    wb_texts warnings;
    /* At WB_FRAME_RATE. */
    WB_LIST(wb_event_frame) events;
    WB_LIST(wb_energy_frame) energy;
    /* At WB_SLOW_RATE. */
    WB_LIST(wb_pulse_frame) pulse;
    wb_spectrum spectrum;
    WB_LIST(wb_partial_frame) partials;
    /* At WB_ATTACK_RATE: the energy of the signal's slope, in the block that starts then. */
    WB_LIST(float) attacks;
} wb_features;

void wb_features_free(wb_features *features);

/* Features as a cache file, in this build's own layout. It is no format to keep: a build with another
 * layout refuses it, and the caller listens to the audio again. */
#define WB_FEATURES_MAGIC "WBHEARD1"
bool wb_features_save(const wb_features *features, const char *path, wb_error *error);
/* The caller frees `features` on success. */
bool wb_features_load(const char *path, wb_features *features, wb_error *error);

#endif
