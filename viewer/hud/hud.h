/* What is written over the picture, but for the menus. */
#ifndef WB_VIEWER_HUD_HUD_H
#define WB_VIEWER_HUD_HUD_H

#include "viewer/hud/overlay.h"

void wb_draw_hud(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                 const wb_overlay *overlay);
/* The overlay's problem, notice and frame rate, which need no game and go over all else. */
void wb_draw_notices(wb_canvas *canvas, const wb_overlay *overlay);

#endif
