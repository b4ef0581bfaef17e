/* Which earlier bar each bar plays again. */
#ifndef WB_ANALYZER_FORM_REPEATS_H
#define WB_ANALYZER_FORM_REPEATS_H

#include "analyzer/form/sketch.h"

/* Sets `repeats` and `likeness` of as many bars as there are sketches. */
void wb_find_repeats(const wb_sketches *sketches, wb_bar *bars);

#endif
