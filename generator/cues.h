/* Cues: those that a designer or a script placed, and those that rules put on sounds. */
#ifndef WB_GENERATOR_CUES_H
#define WB_GENERATOR_CUES_H

#include "generator/select/plan.h"

/* Call it before any rule has spawned, since cues take no notice of spawns. */
bool wb_add_cues(wb_plan *plan, wb_error *error);

#endif
