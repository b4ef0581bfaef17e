/* Everything that is written over the picture. */
#ifndef WB_VIEWER_HUD_HUD_H
#define WB_VIEWER_HUD_HUD_H

#include "viewer/hud/overlay.h"

void wb_draw_hud(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                 const wb_overlay *overlay);
/* The part of that which needs no game: the overlay's problem, notice and frame rate. */
void wb_draw_notices(wb_canvas *canvas, const wb_overlay *overlay);

#endif
