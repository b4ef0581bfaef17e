/* The ship game's parts of the title, the help and the results. */
#ifndef WB_VIEWER_GAMES_SHIP_SCREENS_H
#define WB_VIEWER_GAMES_SHIP_SCREENS_H

#include "viewer/hud/overlay.h"

void wb_draw_ship_title(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay, double y);
void wb_draw_ship_help(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay);
void wb_draw_ship_results(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options);
wb_standing wb_ship_standing(const wb_playthrough *game);

#endif
