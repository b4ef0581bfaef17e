/* Making the notes of a plan playable. */
#ifndef WB_GENERATOR_GAMES_KEYS_SETTLE_H
#define WB_GENERATOR_GAMES_KEYS_SETTLE_H

#include "generator/games/keys/plan.h"

/* Puts the new notes on the keyboard. A note that cannot stay moves to another lane, is held for less, or is
 * dropped. A settled one does so only for a placed or locked one. Fails if two placed notes clash. */
bool wb_settle_notes(wb_keys_plan *plan, wb_error *error);

#endif
