/* The highway without its notes: the floor, the beat and bar lines, the receptors, and the light of each hit.
 */
#ifndef WB_VIEWER_GAMES_KEYS_STAGE_H
#define WB_VIEWER_GAMES_KEYS_STAGE_H

#include "viewer/games/keys/slabs.h"
#include "viewer/playthrough.h"

/* What lies under the notes. */
void wb_add_stage(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway);
void wb_add_receptors(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway);
/* What lies over them. */
void wb_add_hit_lights(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway);

#endif
