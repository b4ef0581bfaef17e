/* What is written over the lanes: the keys' names, the judgement, the combo, the errors and the score. */
#ifndef WB_VIEWER_GAMES_KEYS_STATUS_H
#define WB_VIEWER_GAMES_KEYS_STATUS_H

#include "viewer/hud/overlay.h"

void wb_draw_keys_status(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                         const wb_overlay *overlay);

#endif
