/* An events level as it plays: a labelled row for each name, along which its cues slide to the present. */
#ifndef WB_VIEWER_GAMES_EVENTS_STATUS_H
#define WB_VIEWER_GAMES_EVENTS_STATUS_H

#include "viewer/hud/overlay.h"

void wb_draw_events_status(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                           const wb_overlay *overlay);

#endif
