/* Guessing how far parts of an old mix have moved in a new one. */
#ifndef WB_GENERATOR_EDIT_SHIFTS_H
#define WB_GENERATOR_EDIT_SHIFTS_H

#include "analyzer/analysis.h"
#include "base/numbers.h"

enum { WB_MOST_SHIFTS = 96 };

/* Seconds to add to old times. The right ones are very likely among them. The caller clears the list. */
wb_doubles wb_guess_shifts(const wb_analysis *old_analysis, const wb_analysis *new_analysis);

/* A shift that is right to about 20 ms for some seconds of the old mix, made exact by their onsets. */
double wb_refine_shift(const wb_analysis *old_analysis, const wb_analysis *new_analysis, wb_interval seconds,
                       double shift);

#endif
