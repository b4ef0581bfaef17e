#include "level/grid.h"

#include <stdio.h>

#include "base/numbers.h"

#define FARTHEST_BEAT 1e8 /* keeps bar numbers within an int */

/* Times are kept to a millisecond, and names of positions to a thousandth of a beat. */
#define MILLISECOND 1e-3
#define NAME_STEPS 1e3
/* Twelfths of a beat hold both sixteenths and triplets. */
#define TWELFTHS 12

static const wb_level_beat plain_beats[] = {{0, 1, 1}, {0.5, 1, 2}};
static const wb_grid plain_grid = {plain_beats, 2, 4};

static const wb_grid *grid_or_plain(const wb_grid *grid) {
    return wb_grid_has_pulse(grid) ? grid : &plain_grid;
}

double wb_grid_beats(const wb_grid *grid, double time) {
    grid = grid_or_plain(grid);
    size_t next = WB_FIRST_FROM(grid->beats, grid->count, time, time);
    size_t left = WB_MIN(WB_MAX(next, 1), grid->count - 1) - 1;
    double left_time = grid->beats[left].time;
    return (double)left + (time - left_time) / (grid->beats[left + 1].time - left_time);
}

double wb_grid_seconds(const wb_grid *grid, double beats) {
    grid = grid_or_plain(grid);
    size_t left = beats > 0 ? (size_t)fmin(beats, (double)grid->count - 2) : 0;
    return wb_mix(grid->beats[left].time, grid->beats[left + 1].time, beats - (double)left);
}

/* The index of the first beat in this bar or a later one, or else of the last beat. */
static size_t first_beat_from(const wb_grid *grid, int bar) {
    size_t low = 0;
    size_t high = grid->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (grid->beats[middle].bar < bar)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double wb_grid_bar_start(const wb_grid *grid, int bar) {
    grid = grid_or_plain(grid);
    size_t index = first_beat_from(grid, bar);
    const wb_level_beat *beat = &grid->beats[index];
    double start = (double)index - (beat->beat - 1);
    if (bar > beat->bar) /* the last bar may already be longer than the meter */
        start += WB_MAX(beat->beat - grid->meter, 0);
    return start + ((double)bar - beat->bar) * grid->meter;
}

wb_position wb_grid_position(const wb_grid *grid, double beats) {
    grid = grid_or_plain(grid);
    beats = fmin(fmax(beats, -FARTHEST_BEAT), FARTHEST_BEAT);
    size_t index = (size_t)wb_clamp(beats, 0, (double)grid->count - 1);
    const wb_level_beat *beat = &grid->beats[index];
    double into_bar = beat->beat - 1 + (beats - (double)index);
    double bar_length = WB_MAX(beat->beat, grid->meter);
    if (into_bar >= 0 && into_bar < bar_length)
        return (wb_position){beat->bar, into_bar + 1};

    /* Beyond either end of the music, bars have the meter's length. */
    if (into_bar >= bar_length)
        into_bar -= bar_length - grid->meter;
    double bars = floor(into_bar / grid->meter);
    return (wb_position){beat->bar + (int)bars, into_bar - bars * grid->meter + 1};
}

void wb_grid_name(const wb_grid *grid, double time, char name[WB_POSITION_SIZE]) {
    if (!wb_grid_has_pulse(grid) || wb_grid_beats(grid, time + MILLISECOND) < wb_grid_bar_start(grid, 0)) {
        snprintf(name, WB_POSITION_SIZE, "%.10g", wb_round(time, NAME_STEPS));
        return;
    }
    double beats = wb_grid_beats(grid, time);
    double nearest_twelfth = wb_round(beats, TWELFTHS);
    if (fabs(wb_grid_seconds(grid, nearest_twelfth) - time) <= MILLISECOND)
        beats = nearest_twelfth;
    wb_position position = wb_grid_position(grid, wb_round(beats, NAME_STEPS));
    snprintf(name, WB_POSITION_SIZE, "%d:%.10g", position.bar, wb_round(position.beat, NAME_STEPS));
}
