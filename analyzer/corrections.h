/* Checking, comparing and combining the designer's corrections. */
#ifndef WB_ANALYZER_CORRECTIONS_H
#define WB_ANALYZER_CORRECTIONS_H

#include "analyzer/analysis.h"

/* Fails for a correction that is out of range or past the end of the track. */
bool wb_check_corrections(const wb_corrections *corrections, double duration, wb_error *error);

/* Whether it says anything of the grid as a whole, as against a passage. */
bool wb_corrects_whole_grid(const wb_corrections *corrections);
bool wb_same_whole_grid(const wb_corrections *a, const wb_corrections *b);

/* Copies into `base` each correction that `top` makes, and adds the changes that it lacks. Fails if that
 * would be too many. */
bool wb_override_corrections(wb_corrections *base, const wb_corrections *top, wb_error *error);

/* When a change ends: at its `to`, or where the next starts, or else with the track. */
double wb_change_end(const wb_corrections *corrections, size_t index, double duration);

/* As "from=61.2,to=90,offset=62.1,meter=4". */
void wb_append_change(wb_buffer *text, const wb_grid_change *change);

#endif
