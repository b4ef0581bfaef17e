/* What a designer is told about a grid. */
#ifndef WB_ANALYZER_GRID_WARNINGS_H
#define WB_ANALYZER_GRID_WARNINGS_H

#include "analyzer/analysis.h"

/* Warns of a missing pulse, of each doubt, and of a loop that is not whole bars. */
void wb_warn_of_grid(wb_analysis *analysis);
/* For a change that found no beats to correct. */
void wb_warn_of_idle_change(const wb_grid_change *change, wb_analysis *analysis);
/* For a change that says nothing of its passage. */
void wb_warn_of_empty_change(const wb_grid_change *change, wb_analysis *analysis);

/* Whether a warning is one of these. */
bool wb_is_grid_warning(const char *warning);

#endif
