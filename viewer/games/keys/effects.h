/* The keys game's dealings with a look: it tells of hits and notes, and draws the particles that come back.
 * On the track the lanes span x from -0.5 to 0.5, and a particle's y runs up the highway. */
#ifndef WB_VIEWER_GAMES_KEYS_EFFECTS_H
#define WB_VIEWER_GAMES_KEYS_EFFECTS_H

#include "viewer/games/keys/slabs.h"
#include "viewer/playthrough.h"

/* As wb_viewer_game has them. */
void wb_list_key_events(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                        wb_interval clocks, wb_birthplaces *events);
void wb_list_note_lamps(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                        wb_lamps *lamps);

void wb_add_effects(wb_slabs *slabs, const wb_highway *highway, const wb_sprites *effects);

#endif
