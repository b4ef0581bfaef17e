/* The spawns and cues that a designer or a script placed. */
#ifndef WB_GENERATOR_COMPOSE_HAND_H
#define WB_GENERATOR_COMPOSE_HAND_H

#include "generator/plan.h"

bool wb_place_by_hand(wb_plan *plan, wb_error *error);

#endif
