/* The designer's corrections to single passages. */
#ifndef WB_ANALYZER_GRID_CHANGES_H
#define WB_ANALYZER_GRID_CHANGES_H

#include "analyzer/beats/pulse.h"

/* Makes each change from the `first` on to marks that are already counted into bars. The analysis loses the
 * doubts that they settle, and its meter becomes the commonest. */
void wb_make_changes(const wb_pulse *pulse, const wb_corrections *corrections, size_t first, wb_marks *marks,
                     wb_analysis *analysis);

#endif
