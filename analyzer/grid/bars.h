/* Counts beats into bars. */
#ifndef WB_ANALYZER_GRID_BARS_H
#define WB_ANALYZER_GRID_BARS_H

#include "analyzer/grid/pulse.h"

/* Sets is_downbeat[i] for each mark and returns the meter that most bars have. With `meter` 0 it is 3 or
 * 4, and a bar may be cut short where the music does so; a given meter holds for every bar of a grid. */
int wb_find_downbeats(const wb_pulse *pulse, const wb_marks *marks, int meter, bool *is_downbeat);

#endif
