/* The passages in which the music's intensity is above a value, or below it. */
#ifndef WB_GENERATOR_SELECT_SWELLS_H
#define WB_GENERATOR_SELECT_SWELLS_H

#include "analyzer/analysis.h"
#include "base/numbers.h"

typedef WB_LIST(wb_interval) wb_swells;

/* Those that start in a span of seconds, in order. `direction` is 1 for above and -1 for below. The caller
 * clears the list. */
wb_swells wb_find_swells(const wb_analysis *analysis, double threshold, int direction, wb_interval span);

#endif
