/* What the live listener has heard lately, as a source of music for a look. */
#ifndef WB_VIEWER_LIVE_HISTORY_H
#define WB_VIEWER_LIVE_HISTORY_H

#include "viewer/live/beat.h"
#include "viewer/live/spectrum.h"
#include "viewer/music/source.h"

/* What was known at one moment. It is all that is said of the hundredth of a second after it, which is why
 * the past never changes. */
typedef struct {
    wb_live_bands bands;
    wb_signals signals;               /* only those of the bands, and the intensity */
    double since_hit[WB_EVENT_KINDS]; /* seconds */
    double drive;
    wb_running_beat beat;
} wb_live_frame;

typedef struct wb_live_history wb_live_history;

/* `first` is the frame at a clock of 0, which stands for all earlier times too. */
wb_live_history *wb_live_history_create(const wb_live_frame *first);
void wb_live_history_destroy(wb_live_history *history);

/* A frame follows each WB_FRAME_HOP samples. */
void wb_live_history_add_sample(wb_live_history *history, float sample);
void wb_live_history_add_frame(wb_live_history *history, const wb_live_frame *frame);

/* The end of the samples, in seconds. */
double wb_live_history_clock(const wb_live_history *history);
/* The last frame at or before a clock, or else the oldest that is kept. */
const wb_live_frame *wb_live_frame_at(const wb_live_history *history, double clock);
/* It has no cover art. */
wb_music_source wb_live_source(const wb_live_history *history);

#endif
