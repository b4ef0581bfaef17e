/* How loud a live input is, in three bands and as a whole: the running twin of analyzer/dynamics.h. */
#ifndef WB_VIEWER_LIVE_DYNAMICS_H
#define WB_VIEWER_LIVE_DYNAMICS_H

#include "analyzer/analysis.h"
#include "viewer/music/signals.h"

/* Zeroed, it has heard nothing. */
typedef struct {
    double recent[WB_BAND_KINDS];   /* each band's amplitude, over half a second */
    double ordinary[WB_BAND_KINDS]; /* and over four seconds */
    double loudest[WB_BAND_KINDS];
    double intensity;
} wb_live_dynamics;

/* Takes the next frame: the power spectrum of the newest WB_HITS_WINDOW samples, the gain that they are to
 * have, and the onsets a second. Sets the signals of the bands, and the intensity. */
void wb_live_dynamics_step(wb_live_dynamics *dynamics, const float *bins, double gain_db, double onset_rate,
                           wb_signals *signals);

#endif
