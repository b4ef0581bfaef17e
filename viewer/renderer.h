/* Draws a whole picture of a game at its present time: the look, the game's own scene,
 * the HUD and a menu. It needs a current OpenGL 3.3 context, and what it makes there lasts as long as that
 * does. */
#ifndef WB_VIEWER_RENDERER_H
#define WB_VIEWER_RENDERER_H

#include "viewer/hud/hud.h"
#include "viewer/menus/menus.h"
#include "viewer/stage/stage.h"

typedef struct wb_renderer wb_renderer;

/* Returns NULL on failure. */
wb_renderer *wb_renderer_create(bool low_quality, wb_error *error);
/* Accepts NULL. */
void wb_renderer_destroy(wb_renderer *renderer);

/* Give it a look before the first picture. */
wb_stage *wb_renderer_stage(wb_renderer *renderer);
/* It has the spots of the last picture. */
wb_canvas *wb_renderer_canvas(wb_renderer *renderer);
/* For the pictures from now on. It may be NULL. */
void wb_renderer_observe(wb_renderer *renderer, const wb_observer *observer);

/* Drops what was cached from the song and the level. Call it when the content changes. */
void wb_renderer_invalidate(wb_renderer *renderer);

/* The framebuffer has the size that the options give; 0 is the window's. */
void wb_renderer_draw(wb_renderer *renderer, const wb_playthrough *game, wb_draw_options options,
                      const wb_overlay *overlay, const wb_menus *menus, GLuint framebuffer);

#endif
