/* The title, the pause, the results, the help and the calibration. */
#ifndef WB_VIEWER_HUD_SCREENS_H
#define WB_VIEWER_HUD_SCREENS_H

#include "viewer/hud/overlay.h"

/* Draws the overlay's screen. For WB_SCREEN_PLAY that is nothing. */
void wb_draw_screen(wb_canvas *canvas, const wb_playthrough *game, wb_view view, const wb_overlay *overlay);

#endif
