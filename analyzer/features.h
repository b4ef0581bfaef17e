/* Features are what is kept of the audio once it has streamed past: the first step of analysis makes them,
 * and the second reads nothing else. So a correction to the grid reruns only the second. */
#ifndef WB_ANALYZER_FEATURES_H
#define WB_ANALYZER_FEATURES_H

#include "analyzer/analysis.h"
#include "analyzer/model/network.h"
#include "analyzer/signal/rates.h"
#include "analyzer/signal/spectrogram.h"

/* Raise this with any change to the code that makes the same audio give other features: the decoding, the
 * spectra, the chunks or the network's arithmetic. Stored features of another revision are then made again.
 * New weights need no new revision, because stored features name their weights too. */
enum { WB_EXTRACTION_REVISION = 2 };

typedef struct {
    float power[WB_BAND_KINDS]; /* where a full-scale sine is about 1.5 */
    float rise[WB_BAND_KINDS];  /* of the compressed level, over the frames before */
    float flux;                 /* the same over all bands, but leaving out what only moves in pitch */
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
    int ceiling; /* the spectrum's */
    WB_LIST(wb_partial_frame) partials;
    /* The summaries of the first WB_SEAM_REACH slow frames and then of the last, or twice all if there are
     * fewer. With them the back can listen round the seam of a loop. */
    WB_LIST(float) seam;
    /* At WB_ATTACK_RATE: the energy of the signal's slope, in the block that starts then. */
    WB_LIST(float) attacks;
} wb_features;

void wb_features_free(wb_features *features);

#endif
