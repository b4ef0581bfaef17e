/* What is written over the ship game: the score, the multiplier and the points just earned. */
#ifndef WB_VIEWER_GAMES_SHIP_STATUS_H
#define WB_VIEWER_GAMES_SHIP_STATUS_H

#include "viewer/hud/overlay.h"

void wb_draw_ship_status(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                         const wb_overlay *overlay);

#endif
