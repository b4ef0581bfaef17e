/* Tells a tone that is struck from one that only drifts: a held note whose level wavers, or that comes to
 * stand out as the rest dies away. */
#ifndef WB_ANALYZER_STRIKES_H
#define WB_ANALYZER_STRIKES_H

#include "analyzer/analysis.h"
#include "analyzer/spectrum.h"

bool wb_is_struck(const wb_spectrum *spectrum, const wb_onset_list *onsets, const wb_peak *peak);

#endif
