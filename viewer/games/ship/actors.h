/* Everything that flies: the level's spawns, the ship, missiles and particles. There is a draw call for each
 * shape and two for the sprites, however many objects there are. */
#ifndef WB_VIEWER_GAMES_SHIP_ACTORS_H
#define WB_VIEWER_GAMES_SHIP_ACTORS_H

#include "viewer/draw/frame.h"

typedef struct wb_actors wb_actors;

/* Returns NULL on failure. */
wb_actors *wb_actors_create(wb_error *error);
/* Accepts NULL. */
void wb_actors_destroy(wb_actors *actors);

/* Call it when the content changes. */
void wb_actors_invalidate(wb_actors *actors);
void wb_actors_draw(wb_actors *actors, const wb_playthrough *game);

#endif
