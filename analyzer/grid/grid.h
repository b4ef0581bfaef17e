/* From the pulse and the designer's corrections to tempo, beats and bars. */
#ifndef WB_ANALYZER_GRID_GRID_H
#define WB_ANALYZER_GRID_GRID_H

#include "analyzer/grid/pulse.h"

/* Fails for a correction that is out of range or past the end of the track. */
bool wb_check_corrections(const wb_corrections *corrections, double duration, wb_error *error);

/* Fills the analysis's tempo, beats and bars, which must be empty, and warns of a missing or doubtful
 * pulse. It reads the track's duration and the corrections. */
void wb_fit_grid(const wb_pulse *evidence, wb_analysis *analysis);

/* Whether a warning is one that wb_fit_grid gives. */
bool wb_is_grid_warning(const char *warning);

#endif
