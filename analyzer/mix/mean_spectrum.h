/* The mean power of a spectrogram over some passages, for each of its own bands and each band of the mix. */
#ifndef WB_ANALYZER_MIX_MEAN_SPECTRUM_H
#define WB_ANALYZER_MIX_MEAN_SPECTRUM_H

#include "analyzer/analysis.h"
#include "analyzer/spectrum.h"
#include "base/numbers.h"

/* In decibels an octave. On this spectrogram, finished music falls by about this much. */
#define WB_USUAL_SLOPE (-4.5)

/* Tilted so that the usual slope is level, and so the top of a band counts as much as its foot. None is 0. */
typedef struct {
    double powers[WB_SPECTRUM_BANDS];
    double mix_bands[WB_MIX_BANDS];
} wb_mean_spectrum;

/* The passages are in seconds. */
wb_mean_spectrum wb_measure_mean_spectrum(const wb_spectrum *spectrum, const wb_eq *eq,
                                          const wb_interval *passages, size_t count);

/* The first of the spectrum's bands that is in this band of the mix, or for WB_MIX_BANDS the end of the last.
 */
int wb_mix_band_edge(int band);

#endif
