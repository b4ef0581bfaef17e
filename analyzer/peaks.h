/* Tones that stand out from the rest of the sound. */
#ifndef WB_ANALYZER_PEAKS_H
#define WB_ANALYZER_PEAKS_H

#include "analyzer/features.h"

#define WB_DEFAULT_PEAKS_PER_SECOND 8.0

typedef struct {
    double per_second; /* of sound; the threshold is whatever gives this many */
    double floor_hz;   /* bands under this stay out of a frame's level, so a hot bass cannot hide the lead */
    wb_eq eq;
} wb_peak_options;

wb_peak_options wb_peak_defaults(void);

/* Joins each frame's partials into tones, and keeps those that rise furthest over their frames' RMS
 * level. A tone starts on one of the `onsets` if one is near. The caller clears `peaks`. */
void wb_find_peaks(const wb_features *features, const wb_onset_list *onsets, const wb_peak_options *options,
                   int threads, wb_peak_list *peaks);

/* Keeps the `count` strongest, in order of time. */
void wb_thin_peaks(wb_peak_list *peaks, size_t count);

#endif
