/* A song's times as osu! has them: whole milliseconds, each on the grid of the timing point before it. */
#ifndef WB_HOST_EXPORT_SONG_OSU_TIMING_H
#define WB_HOST_EXPORT_SONG_OSU_TIMING_H

#include "host/export/song/song.h"

/* It sets a tempo, and starts a bar. */
typedef struct {
    long milliseconds;
    double beat_milliseconds;
    int meter;
    bool hides_bar_line; /* it is within one of the music's bars */
} wb_osu_point;

/* A time at which some chart has a press or a release. */
typedef struct {
    double time;
    long milliseconds;
} wb_osu_moment;

/* All of a song's charts share it. */
typedef struct {
    WB_LIST(wb_osu_point) points;
    WB_LIST(wb_osu_moment) moments; /* in order of time */
} wb_osu_timing;

wb_osu_timing wb_make_osu_timing(const wb_song *song);
void wb_osu_timing_free(wb_osu_timing *timing);

/* `time` is the start or the end of one of the song's notes. */
long wb_osu_milliseconds(const wb_osu_timing *timing, double time);

#endif
