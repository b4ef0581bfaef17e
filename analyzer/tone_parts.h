/* Tracks the tones of a whole track on several threads, and finds just those that one thread would. */
#ifndef WB_ANALYZER_TONE_PARTS_H
#define WB_ANALYZER_TONE_PARTS_H

#include "analyzer/tones.h"

typedef struct {
    const wb_onset_list *onsets;
    size_t frame_count;
    /* Adds one frame's points. It may be called for a frame more than once, and from any thread. */
    void (*add_points)(const void *context, size_t frame, wb_tone_tracker *tracker);
    const void *context;
} wb_tone_source;

/* The tones in the order in which they end. The caller clears the list. */
wb_peak_list wb_track_tones(const wb_tone_source *source, int threads);

#endif
