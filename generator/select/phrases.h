/* The track cut into phrases, with what each repeats and where the drop and the lulls are. It depends on
 * the music alone, so no edit to a recipe moves a phrase. */
#ifndef WB_GENERATOR_SELECT_PHRASES_H
#define WB_GENERATOR_SELECT_PHRASES_H

#include "generator/select/plan.h"

void wb_find_phrases(wb_plan *plan);

#endif
