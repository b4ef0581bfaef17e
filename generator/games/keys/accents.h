/* Which steps of a phrase are chords, and which are held. */
#ifndef WB_GENERATOR_GAMES_KEYS_ACCENTS_H
#define WB_GENERATOR_GAMES_KEYS_ACCENTS_H

#include "generator/games/keys/plan.h"
#include "generator/games/keys/sounds.h"

/* Sets each step's `size` and `hold`. */
void wb_choose_chords_and_holds(const wb_keys_plan *plan, const wb_active_rule *active,
                                const wb_passage *passage, wb_steps *steps);

#endif
