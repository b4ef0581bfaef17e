/* The palette: the few formations that suit a song, one for each of its ideas. It depends on the song's
 * character, the seed and the rule alone, so no phrase's formation depends on what was played before it. */
#ifndef WB_GENERATOR_GAMES_SHIP_PALETTE_H
#define WB_GENERATOR_GAMES_SHIP_PALETTE_H

#include "generator/games/ship/plan.h"
#include "generator/select/passages.h"

/* The index of the passage's formation, or WB_NOT_GIVEN. It is not `avoided`, which may be NULL, if any other
 * will do. */
int wb_palette_formation(const wb_ship_plan *plan, const wb_active_rule *active, const wb_passage *passage,
                         const wb_formation *avoided);

/* The formations that are laid over a passage's own. Each may be NULL. */
typedef struct {
    const wb_formation *partner;
    const wb_formation *set_piece;
} wb_guests;

/* Once the passage has its formation. */
wb_guests wb_choose_guests(const wb_ship_plan *plan, const wb_active_rule *active, const wb_passage *passage);

#endif
