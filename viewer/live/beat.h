/* The running beat of a live input: counts of beats and bars that never jump or go back. */
#ifndef WB_VIEWER_LIVE_BEAT_H
#define WB_VIEWER_LIVE_BEAT_H

#include "viewer/live/pulse.h"

typedef struct {
    double count;
    double rate; /* a second, from now until the next frame */
} wb_running_count;

typedef struct {
    wb_running_count beats, bars;
    bool is_heard; /* if not, the counts run on at the last tempo */
    double beat_seconds;
    int meter;
    double beats_into_bar; /* where the music is thought to be, which the counts steer for */
} wb_running_beat;

wb_running_beat wb_running_beat_start(void);
/* Moves on by a frame. `pulse` is NULL if there is no news of it. */
void wb_running_beat_step(wb_running_beat *beat, const wb_recent_pulse *pulse, bool is_playing);

#endif
