/* This folder tells a musician about a mix. No level depends on it.
 *
 * This file finds how the mix's power and its peaks are shared among its bands, and which of them crowd. */
#ifndef WB_ANALYZER_MIX_BALANCE_H
#define WB_ANALYZER_MIX_BALANCE_H

#include "analyzer/analysis.h"
#include "analyzer/spectrum.h"
#include "base/numbers.h"

/* Fills the balance of the analysis and of its sections, as its EQ hears them, against the even slope. Its
 * peaks and sections must be there. */
void wb_measure_balance(const wb_spectrum *spectrum, int threads, wb_analysis *analysis);
/* The same when only the sections have changed. It keeps the whole track's levels, if it has them. */
void wb_measure_balance_of_sections(const wb_spectrum *spectrum, int threads, wb_analysis *analysis);

/* Fails for silence, which has no balance to judge by. */
bool wb_check_reference(const double levels[WB_MIX_BANDS], wb_error *error);
/* Judges a measured balance anew, against a reference track's levels. */
void wb_judge_by_reference(const wb_track *reference, const double levels[WB_MIX_BANDS],
                           wb_analysis *analysis);

/* Each band's level over some passages, which are in seconds, with no EQ. */
void wb_measure_band_levels(const wb_spectrum *spectrum, const wb_interval *passages, size_t count,
                            double levels[WB_MIX_BANDS]);

#endif
