#include "host/export/song/timing.h"

#include <assert.h>

#include "host/export/tempo_fit.h"
#include "level/model.h"

/* A note's time is rounded to a millisecond, so one this far before a bar line is on it. */
#define ROUNDING_SECONDS 0.001
/* osu! takes no beat that is outside these. */
#define SHORTEST_BEAT_SECONDS 0.006
#define LONGEST_BEAT_SECONDS 60.0

enum { MOST_BEATS = 100000 }; /* two hours at 800 BPM */

/* The grid's count of beats at the start of the bar that holds a time, or of a later bar. */
static double bar_start_from(const wb_grid *grid, double time, int bars_later) {
    wb_position position = wb_grid_position(grid, wb_grid_beats(grid, time + ROUNDING_SECONDS));
    return wb_grid_bar_start(grid, position.bar + bars_later);
}

static bool list_beats(const wb_grid *grid, wb_interval span, wb_song_timing *timing, wb_error *error) {
    double first =
        fmin(bar_start_from(grid, span.low, 0), floor(wb_grid_beats(grid, span.low + ROUNDING_SECONDS)));
    double end = fmax(bar_start_from(grid, span.high, 1),
                      floor(wb_grid_beats(grid, span.high + ROUNDING_SECONDS)) + 1);
    if (end - first > MOST_BEATS)
        return wb_fail(error, "has more than %d beats, which is too many for a song", MOST_BEATS);
    for (int i = 0; i < (int)(end - first); i++) {
        double time = wb_grid_seconds(grid, first + i);
        double period = wb_grid_seconds(grid, first + i + 1) - time;
        if (period < SHORTEST_BEAT_SECONDS || period > LONGEST_BEAT_SECONDS)
            return wb_fail(error, "has a beat of %g seconds at %g, which no rhythm game can time", period,
                           time);
        bool starts_bar = i == 0 || wb_grid_position(grid, first + i).beat == 1;
        WB_PUSH(timing, (wb_song_beat){.time = time, .period = period, .starts_bar = starts_bar});
    }
    return true;
}

static void count_meters(wb_song_timing *timing) {
    size_t downbeat = 0;
    for (size_t next = 1; next <= timing->count; next++) {
        if (next < timing->count && !timing->items[next].starts_bar)
            continue;
        for (size_t i = downbeat; i < next; i++)
            timing->items[i].meter = (int)(next - downbeat);
        downbeat = next;
    }
}

/* Gives one tempo to the longest run of beats from `first` that it fits. The run starts at `*time`, which
 * becomes its end, so that the errors of earlier runs do not add up. Returns the beat after the run. */
static size_t fit_tempo(const wb_level *level, wb_song_timing *timing, size_t first, double *time) {
    wb_interval periods = WB_ANY_PERIOD;
    size_t end = first;
    while (end < timing->count) {
        const wb_song_beat *beat = &timing->items[end];
        if (!wb_narrow_periods(&periods, (double)(end + 1 - first), beat->time + beat->period - *time))
            break;
        end++;
    }
    assert(end > first);
    double period = wb_neatest_period(level, periods);
    timing->items[first].starts_tempo = true;
    for (size_t i = first; i < end; i++) {
        timing->items[i].time = *time + (double)(i - first) * period;
        timing->items[i].period = period;
    }
    *time += (double)(end - first) * period;
    return end;
}

bool wb_time_song(const wb_level *level, wb_interval span, wb_song_timing *timing, wb_error *error) {
    assert(span.low <= span.high);
    *timing = (wb_song_timing){0};
    if (!list_beats(&level->grid, span, timing, error))
        return false;
    assert(timing->count > 0);
    count_meters(timing);
    double time = timing->items[0].time;
    for (size_t first = 0; first < timing->count;)
        first = fit_tempo(level, timing, first, &time);
    return true;
}

double wb_song_beats_at(const wb_song_timing *timing, double time) {
    size_t next = WB_FIRST_FROM(timing->items, timing->count, time, time);
    size_t index = next > 0 ? next - 1 : 0;
    return (double)index + (time - timing->items[index].time) / timing->items[index].period;
}

double wb_song_seconds_at(const wb_song_timing *timing, double beats) {
    size_t index = (size_t)wb_clamp(beats, 0, (double)timing->count - 1);
    return timing->items[index].time + (beats - (double)index) * timing->items[index].period;
}
