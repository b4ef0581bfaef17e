/* Everything that flies: the level's spawns, the ship and missiles. There is a draw call for each
 * shape and three for the sprites, however many objects there are. */
#ifndef WB_VIEWER_GAMES_SHIP_ACTORS_H
#define WB_VIEWER_GAMES_SHIP_ACTORS_H

#include "viewer/playthrough.h"

typedef struct wb_actors wb_actors;

/* Returns NULL on failure. */
wb_actors *wb_actors_create(wb_error *error);
/* Accepts NULL. */
void wb_actors_destroy(wb_actors *actors);

/* Call it when the content changes. */
void wb_actors_invalidate(wb_actors *actors);
/* The colour-blind palette goes by role, whatever colours the level gives. */
void wb_actors_set_palette(wb_actors *actors, bool is_colour_blind);
/* These are as wb_viewer_game has them. */
void wb_actors_draw(wb_actors *actors, const wb_playthrough *game, const wb_sprites *effects);
void wb_actors_list_events(wb_actors *actors, const wb_playthrough *game, wb_interval clocks,
                           wb_birthplaces *events);
void wb_actors_list_lamps(wb_actors *actors, const wb_playthrough *game, wb_lamps *lamps);

#endif
