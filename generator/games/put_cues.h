/* Putting cues into a level, in any game. */
#ifndef WB_GENERATOR_GAMES_PUT_CUES_H
#define WB_GENERATOR_GAMES_PUT_CUES_H

#include "generator/select/passages.h"

void wb_put_cue(wb_plan *plan, const wb_scope *scope, wb_cue cue, const wb_properties *properties);

/* Puts the rule's cue at each moment that it plays. In a game that has only cues, their properties also say
 * what was heard. */
void wb_put_cues(const wb_active_rule *active, const wb_passages *passages);

#endif
