/* Which formation each phrase plays. */
#ifndef WB_GENERATOR_GAMES_SHIP_FORMATIONS_H
#define WB_GENERATOR_GAMES_SHIP_FORMATIONS_H

#include "generator/games/ship/plan.h"
#include "generator/select/passages.h"

/* Sets the passage's pattern, unless a region has. */
void wb_choose_formation(wb_ship_plan *plan, const wb_active_rule *active, wb_passage *passage);

/* Once that is done. NULL if the passage has none. */
const wb_formation *wb_passage_formation(const wb_ship_plan *plan, const wb_active_rule *active,
                                         const wb_passage *passage);

#endif
