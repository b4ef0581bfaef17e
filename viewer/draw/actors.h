/* Everything that flies: the ship, the level's objects, missiles and effects. There is a draw call for
 * each shape and two for the sprites, however many objects there are. */
#ifndef WB_VIEWER_DRAW_ACTORS_H
#define WB_VIEWER_DRAW_ACTORS_H

#include "viewer/draw/frame.h"

typedef struct wb_actors wb_actors;

wb_actors *wb_actors_create(wb_error *error);
void wb_actors_destroy(wb_actors *actors);

/* Call it when the stage changes. */
void wb_actors_forget(wb_actors *actors);
void wb_actors_draw(wb_actors *actors, const wb_game *game);

#endif
