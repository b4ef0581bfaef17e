/* Follows partials from frame to frame, and joins them into tones. */
#ifndef WB_ANALYZER_TONES_H
#define WB_ANALYZER_TONES_H

#include "analyzer/analysis.h"
#include "analyzer/spectrum.h"

/* A tone that starts this close to an onset, or to another tone, starts with it. It is two slow frames. */
#define WB_SAME_START_SECONDS 0.04

/* One partial in one slow frame. */
typedef struct {
    size_t frame;
    double band;       /* of the spectrum, fractional */
    double level;      /* decibels */
    double prominence; /* decibels over the frame's level; 0 for one that can only carry a tone on */
} wb_tone_point;

/* A cell is two bands of the spectrum, and there is a spare one at each end. */
enum { WB_TONE_CELLS = WB_SPECTRUM_BANDS / 2 + 2 };

/* Set `onsets`, and zero the rest. */
typedef struct {
    const wb_onset_list *onsets;
    wb_peak_list peaks; /* gets each tone as it ends, with a strength that is not yet rounded or bounded */
    WB_LIST(struct wb_sounding_tone) sounding;
    /* A bit for each of those that has no point in this frame yet, in the cell of its pitch. */
    uint64_t waiting[WB_TONE_CELLS];
} wb_tone_tracker;

/* Call it for each frame in turn, before adding that frame's points, of which there may be WB_PARTIALS. */
void wb_tone_tracker_advance(wb_tone_tracker *tracker, size_t frame);
void wb_tone_tracker_add(wb_tone_tracker *tracker, const wb_tone_point *point);
/* Ends the tones that still sound, and frees all but the peaks, which the caller clears. */
wb_peak_list wb_tone_tracker_finish(wb_tone_tracker *tracker);
void wb_tone_tracker_free(wb_tone_tracker *tracker);

/* If so, the same points will give both the same peaks from now on. */
bool wb_same_tones_sound(const wb_tone_tracker *a, const wb_tone_tracker *b);
/* Catches up with a tracker that had the same tones sounding when it had found `peak_count` peaks. */
void wb_tone_tracker_skip_to(wb_tone_tracker *tracker, const wb_tone_tracker *ahead, size_t peak_count);

#endif
