/* Which earlier bar each bar plays again. */
#ifndef WB_ANALYZER_FORM_REPEATS_H
#define WB_ANALYZER_FORM_REPEATS_H

#include "analyzer/form/bar_profile.h"

/* Sets `repeats` and `likeness` of as many bars as there are profiles. */
void wb_find_repeats(const wb_bar_profiles *profiles, int threads, wb_bar *bars);

#endif
