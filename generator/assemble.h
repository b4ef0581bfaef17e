/* The parts of a level that every game has: what it was made from, its regions and warnings, and the music.
 */
#ifndef WB_GENERATOR_ASSEMBLE_H
#define WB_GENERATOR_ASSEMBLE_H

#include "generator/select/plan.h"

/* Completes the plan's level, once the game has filled its own parts. */
void wb_assemble_level(wb_plan *plan);

#endif
