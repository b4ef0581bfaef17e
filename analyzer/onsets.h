/* Where sounds begin, and which of them are drums. */
#ifndef WB_ANALYZER_ONSETS_H
#define WB_ANALYZER_ONSETS_H

#include "analyzer/features.h"

/* The caller clears `onsets`. */
void wb_find_onsets(const wb_features *features, wb_onset_list *onsets);

#endif
