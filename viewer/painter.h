/* A whole picture of a game, from its one time. It needs a current OpenGL 3.3 context, and what it makes
 * there lasts as long as that does. */
#ifndef WB_VIEWER_PAINTER_H
#define WB_VIEWER_PAINTER_H

#include "viewer/hud/hud.h"

typedef struct wb_painter wb_painter;

wb_painter *wb_painter_create(bool low_quality, wb_error *error);
void wb_painter_destroy(wb_painter *painter);

/* Call it when the stage changes. */
void wb_painter_forget(wb_painter *painter);

/* `frame` is a framebuffer of the look's size. */
void wb_paint(wb_painter *painter, const wb_game *game, wb_look look, const wb_overlay *overlay,
              GLuint frame);

#endif
