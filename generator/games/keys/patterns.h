/* Choosing the pattern of a phrase. */
#ifndef WB_GENERATOR_GAMES_KEYS_PATTERNS_H
#define WB_GENERATOR_GAMES_KEYS_PATTERNS_H

#include "generator/games/keys/recipe.h"
#include "generator/select/passages.h"

/* The one of the rule's patterns that suits the phrase's music best, with some luck. WB_NOT_GIVEN if none has
 * any weight there. */
int wb_choose_pattern(const wb_active_rule *active, const wb_passage *passage);

#endif
