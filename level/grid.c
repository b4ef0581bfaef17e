#include "level/grid.h"

#include <stdio.h>

#include "base/numbers.h"

#define FARTHEST_BEAT 1e8 /* keeps bar numbers within an int */

static const wb_level_beat plain_beats[] = {{0, 1, 1}, {0.5, 1, 2}};
static const wb_grid plain = {plain_beats, 2, 4};

static const wb_grid *usable(const wb_grid *grid) {
    return wb_grid_has_pulse(grid) ? grid : &plain;
}

double wb_grid_beats(const wb_grid *grid, double time) {
    grid = usable(grid);
    size_t next = WB_FIRST_FROM(grid->beats, grid->count, time, time);
    size_t left = WB_MIN(WB_MAX(next, 1), grid->count - 1) - 1;
    const wb_level_beat *pair = grid->beats + left;
    return (double)left + (time - pair[0].time) / (pair[1].time - pair[0].time);
}

double wb_grid_seconds(const wb_grid *grid, double beats) {
    grid = usable(grid);
    size_t left = beats > 0 ? (size_t)fmin(beats, (double)grid->count - 2) : 0;
    return wb_mix(grid->beats[left].time, grid->beats[left + 1].time, beats - (double)left);
}

double wb_grid_bar_start(const wb_grid *grid, int bar) {
    grid = usable(grid);
    size_t low = 0, high = grid->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (grid->beats[middle].bar < bar)
            low = middle + 1;
        else
            high = middle;
    }
    const wb_level_beat *beat = &grid->beats[low];
    double start = (double)low - (beat->beat - 1);
    if (bar > beat->bar) /* the last bar may already be longer than the meter */
        start += WB_MAX(beat->beat - grid->meter, 0);
    return start + ((double)bar - beat->bar) * grid->meter;
}

wb_position wb_grid_position(const wb_grid *grid, double beats) {
    grid = usable(grid);
    beats = fmin(fmax(beats, -FARTHEST_BEAT), FARTHEST_BEAT);
    size_t index = (size_t)wb_clamp(beats, 0, (double)grid->count - 1);
    const wb_level_beat *beat = &grid->beats[index];
    double into = beat->beat - 1 + (beats - (double)index), length = WB_MAX(beat->beat, grid->meter);
    if (into >= 0 && into < length)
        return (wb_position){beat->bar, into + 1};
    if (into >= length)
        into -= length - grid->meter;
    double bars = floor(into / grid->meter);
    return (wb_position){beat->bar + (int)bars, into - bars * grid->meter + 1};
}

void wb_grid_name(const wb_grid *grid, double time, char name[WB_POSITION_SIZE]) {
    if (!wb_grid_has_pulse(grid) || wb_grid_beats(grid, time + 1e-3) < wb_grid_bar_start(grid, 0)) {
        snprintf(name, WB_POSITION_SIZE, "%.10g", wb_round(time, 1e3));
        return;
    }
    double beats = wb_grid_beats(grid, time), twelfth = wb_round(beats, 12);
    if (fabs(wb_grid_seconds(grid, twelfth) - time) <= 1e-3)
        beats = twelfth;
    wb_position position = wb_grid_position(grid, wb_round(beats, 1e3));
    snprintf(name, WB_POSITION_SIZE, "%d:%.10g", position.bar, wb_round(position.beat, 1e3));
}
