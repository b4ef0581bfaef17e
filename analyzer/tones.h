/* Follows partials from frame to frame, and joins them into tones. */
#ifndef WB_ANALYZER_TONES_H
#define WB_ANALYZER_TONES_H

#include "analyzer/analysis.h"

/* A tone that starts this close to an onset, or to another tone, starts with it. It is two slow frames. */
#define WB_SAME_START_SECONDS 0.04

/* One partial in one slow frame. */
typedef struct {
    size_t frame;
    double band;       /* of the spectrum, fractional */
    double level;      /* decibels */
    double prominence; /* decibels over the frame's level; 0 for one that can only carry a tone on */
} wb_tone_point;

/* Set `onsets` and `peaks`, and zero the rest. */
typedef struct {
    const wb_onset_list *onsets;
    wb_peak_list *peaks; /* gets each tone as it ends, with a strength that is not yet rounded or bounded */
    WB_LIST(struct wb_sounding_tone) sounding;
} wb_tone_tracker;

/* Call it for each frame in turn, before adding that frame's points. */
void wb_tone_tracker_advance(wb_tone_tracker *tracker, size_t frame);
void wb_tone_tracker_add(wb_tone_tracker *tracker, const wb_tone_point *point);
/* Ends the tones that still sound, and frees the tracker's memory. */
void wb_tone_tracker_finish(wb_tone_tracker *tracker);

#endif
