/* The generator's reading of the music: the sounds that it composes to, the track's character and its
 * phrases. Where the recipe carries these from an older mix, they take the place of what was heard. */
#ifndef WB_GENERATOR_SELECT_READING_H
#define WB_GENERATOR_SELECT_READING_H

#include "generator/select/plan.h"

/* Sets the plan's analysis, character, phrases, drive and climax. */
void wb_read_music(wb_plan *plan);

#endif
