/* The events game's parts of the title, the help and the results. */
#ifndef WB_VIEWER_GAMES_EVENTS_SCREENS_H
#define WB_VIEWER_GAMES_EVENTS_SCREENS_H

#include "viewer/hud/overlay.h"

void wb_draw_events_title(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay, double y);
void wb_draw_events_help(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay);
void wb_draw_events_results(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options);

#endif
