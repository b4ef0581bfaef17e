/* Converting between seconds, beats and bars. */
#ifndef WB_LEVEL_GRID_H
#define WB_LEVEL_GRID_H

#include "level/warpbeat-level.h"

/* With fewer than two beats it stands for 120 BPM in 4/4 from time 0. */
typedef struct {
    const wb_level_beat *beats;
    size_t count;
    int meter;
} wb_grid;

enum { WB_POSITION_SIZE = 48 };

static inline bool wb_grid_has_pulse(const wb_grid *grid) {
    return grid->count >= 2;
}

/* Beats are counted from 0 at the first, with fractions. */
double wb_grid_beats(const wb_grid *grid, double time);
double wb_grid_seconds(const wb_grid *grid, double beats);
double wb_grid_bar_start(const wb_grid *grid, int bar);
wb_position wb_grid_position(const wb_grid *grid, double beats);

/* A time as "8:1.5", or as seconds before bar 0 or if there is no pulse. Positions within a millisecond of a
 * twelfth of a beat are written as that twelfth. */
void wb_grid_name(const wb_grid *grid, double time, char name[WB_POSITION_SIZE]);

#endif
