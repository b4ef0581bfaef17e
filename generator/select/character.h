/* What kind of music a track is, for choosing patterns that suit it. */
#ifndef WB_GENERATOR_SELECT_CHARACTER_H
#define WB_GENERATOR_SELECT_CHARACTER_H

#include "generator/select/plan.h"

/* Sets the traits and the key of the plan's character. */
void wb_find_character(wb_plan *plan);

#endif
