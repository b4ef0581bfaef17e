/* Finding an old mix in a new one at the same tempo, by the clock. It uses no beat of the new mix, so it is
 * right however either grid was heard or corrected, and wherever a splice falls. */
#ifndef WB_GENERATOR_EDIT_SPLICES_H
#define WB_GENERATOR_EDIT_SPLICES_H

#include "base/numbers.h"
#include "generator/edit/align.h"

/* As wb_align_mixes. */
wb_matched_spans wb_find_splices(const wb_analysed_mix *old_mix, const wb_analysis *new_analysis);

/* From 0 to 1: how far the sounds in some seconds of the old mix are those `shift` later in the new. */
double wb_sound_agreement(const wb_analysis *old_analysis, const wb_analysis *new_analysis,
                          wb_interval seconds, double shift);

#endif
