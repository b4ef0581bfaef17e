/* Giving a finished analysis another grid. Its musical form, which is its sections, phrases and repeats,
 * keeps its times, on the new bars. */
#ifndef WB_ANALYZER_GRID_REPLACE_H
#define WB_ANALYZER_GRID_REPLACE_H

#include "analyzer/analysis.h"

/* Removes the tempo, beats and bars, with any warning about them, and returns them in an analysis that holds
 * nothing else but its corrections. */
wb_analysis wb_take_grid(wb_analysis *analysis);
/* Once the new grid is in place: moves the form onto it, and frees `old`. */
void wb_carry_form(wb_analysis *old, wb_analysis *analysis);

/* Takes beats that are known to be right, such as a tempo map's. They may run beyond the track. Does nothing
 * if fewer than two lie within it. */
void wb_adopt_beats(wb_analysis *analysis, const wb_beat_list *beats);

#endif
