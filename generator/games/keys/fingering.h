/* Choosing the keys for a phrase's steps. */
#ifndef WB_GENERATOR_GAMES_KEYS_FINGERING_H
#define WB_GENERATOR_GAMES_KEYS_FINGERING_H

#include "generator/games/keys/plan.h"
#include "generator/games/keys/sounds.h"

/* Sets each step's `lead` and `keys`. */
void wb_choose_fingering(const wb_keys_plan *plan, const wb_active_rule *active, const wb_passage *passage,
                         wb_steps *steps);

#endif
