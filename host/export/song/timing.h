/* A level's grid as rhythm games keep it: whole bars of beats, at a few steady tempos. */
#ifndef WB_HOST_EXPORT_SONG_TIMING_H
#define WB_HOST_EXPORT_SONG_TIMING_H

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "level/warpbeat-level.h"

typedef struct {
    double time;   /* as the tempos before it give it, which is within a millisecond of the level's */
    double period; /* seconds to the next beat */
    bool starts_tempo;
    bool starts_bar;
    int meter; /* the beats in its bar */
} wb_song_beat;

/* The first beat starts a bar and a tempo. */
typedef WB_LIST(wb_song_beat) wb_song_timing;

/* Lists the bars that hold a span of seconds. With no pulse they are of 120 BPM in 4/4. Fails for a grid that
 * is no music's. The caller always clears the timing. */
bool wb_time_song(const wb_level *level, wb_interval span, wb_song_timing *timing, wb_error *error);

/* Beats since the first, with a fraction. */
double wb_song_beats_at(const wb_song_timing *timing, double time);
double wb_song_seconds_at(const wb_song_timing *timing, double beats);

#endif
