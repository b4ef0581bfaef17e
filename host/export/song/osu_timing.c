/* Beats and notes are taken together in order of time. A beat gets a timing point if the tempo or the meter
 * changes there. A note that is near the grid is put on it, and any other gets a point of its own at the same
 * tempo, so that it need not leave its sound. A point within a bar starts a false one, so it hides its bar
 * line, and the next downbeat gets a point that sets the count right. */
#include "host/export/song/osu_timing.h"

#include <assert.h>

/* The game's own charts are written this long before the sound, and its players are used to that. */
#define LEAD_MILLISECONDS 20
/* The game counts a note this near to its grid as on it, and no player can tell so small a move. */
#define SNAP_MILLISECONDS 2

/* Every snap that the game's editor usually offers divides one of these parts of a beat. */
static const int snaps[] = {12, 16};

typedef struct {
    const wb_song_timing *beats;
    size_t next_beat;
    wb_osu_timing timing;
} timing_walk;

static double exact_milliseconds(double seconds) {
    return seconds * 1000 - LEAD_MILLISECONDS;
}

static void add_point(timing_walk *walk, double time, const wb_song_beat *beat, bool starts_bar) {
    wb_osu_point point = {.milliseconds = lround(exact_milliseconds(time)),
                          .beat_milliseconds = beat->period * 1000,
                          .meter = beat->meter,
                          .hides_bar_line = !starts_bar};
    WB_PUSH(&walk->timing.points, point);
}

static bool needs_point(const timing_walk *walk, const wb_song_beat *beat) {
    if (beat->starts_tempo)
        return true;
    const wb_osu_point *last = WB_LAST(&walk->timing.points);
    return beat->starts_bar && (last->hides_bar_line || last->meter != beat->meter);
}

/* With those that are a little later, on which a note at this time would be put. */
static void pass_beats_up_to(timing_walk *walk, double time) {
    while (walk->next_beat < walk->beats->count) {
        const wb_song_beat *beat = &walk->beats->items[walk->next_beat];
        if (beat->time > time + SNAP_MILLISECONDS / 1000.0)
            break;
        if (needs_point(walk, beat))
            add_point(walk, beat->time, beat, beat->starts_bar);
        walk->next_beat++;
    }
    assert(walk->next_beat > 0);
}

static long place_moment(timing_walk *walk, double time) {
    pass_beats_up_to(walk, time);
    const wb_osu_point *point = WB_LAST(&walk->timing.points);
    double since_point = fmax(exact_milliseconds(time) - (double)point->milliseconds, 0);
    for (size_t i = 0; i < WB_COUNT(snaps); i++) {
        double step = point->beat_milliseconds / snaps[i];
        double snapped = round(since_point / step) * step;
        if (fabs(snapped - since_point) <= SNAP_MILLISECONDS)
            return point->milliseconds + lround(snapped);
    }
    add_point(walk, time, &walk->beats->items[walk->next_beat - 1], false);
    return WB_LAST(&walk->timing.points)->milliseconds;
}

static int compare_moments(const void *a, const void *b) {
    const wb_osu_moment *first = a;
    const wb_osu_moment *second = b;
    return WB_COMPARE(first->time, second->time);
}

wb_osu_timing wb_make_osu_timing(const wb_song *song) {
    timing_walk walk = {.beats = &song->timing};
    WB_EACH (chart, &song->charts) {
        WB_EACH (note, &chart->notes) {
            WB_PUSH(&walk.timing.moments, (wb_osu_moment){.time = note->time});
            if (wb_is_hold(note))
                WB_PUSH(&walk.timing.moments, (wb_osu_moment){.time = note->end});
        }
    }
    WB_SORT(&walk.timing.moments, compare_moments);
    WB_EACH (moment, &walk.timing.moments)
        moment->milliseconds = place_moment(&walk, moment->time);
    return walk.timing;
}

void wb_osu_timing_free(wb_osu_timing *timing) {
    WB_CLEAR(&timing->points);
    WB_CLEAR(&timing->moments);
}

long wb_osu_milliseconds(const wb_osu_timing *timing, double time) {
    size_t index = WB_FIRST_FROM(timing->moments.items, timing->moments.count, time, time);
    assert(index < timing->moments.count && timing->moments.items[index].time == time);
    return timing->moments.items[index].milliseconds;
}
