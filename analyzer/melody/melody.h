/* This folder finds the melody: the lead, sung or played, as one note at a time. */
#ifndef WB_ANALYZER_MELODY_MELODY_H
#define WB_ANALYZER_MELODY_MELODY_H

#include "analyzer/features.h"

/* Gives the analysis its melody. A note starts on one of the analysis's onsets if one is near. */
void wb_find_melody(const wb_features *features, wb_analysis *analysis);

#endif
