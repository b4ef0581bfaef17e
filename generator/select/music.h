/* Questions that the generator asks of an analysis. */
#ifndef WB_GENERATOR_SELECT_MUSIC_H
#define WB_GENERATOR_SELECT_MUSIC_H

#include "analyzer/analysis.h"
#include "base/arena.h"
#include "level/grid.h"

/* The beats live in the arena. */
wb_grid wb_grid_of(const wb_analysis *analysis, wb_arena *arena);

/* False in silence, and where the intensity is under the least. */
bool wb_is_audible(const wb_analysis *analysis, double time, double least_intensity);

/* The index of the section that holds a time; 0 if there are none. */
size_t wb_section_index(const wb_analysis *analysis, double time);

/* Octaves above 1 Hz, with the same bits on every machine. */
double wb_octaves(double hz);

#endif
