/* What every game writes over its play. Each part keeps to the edges of the canvas's frame. */
#ifndef WB_VIEWER_HUD_STATUS_H
#define WB_VIEWER_HUD_STATUS_H

#include "viewer/hud/overlay.h"

/* The title, difficulty and tempo at the top left, on a shade, and the progress along the bottom. */
void wb_draw_level_status(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay);
/* At the top right. */
void wb_draw_running_score(wb_canvas *canvas, int64_t score);
/* The name of the cue that has just fallen due, if one has. */
void wb_draw_latest_cue(wb_canvas *canvas, const wb_playthrough *game, wb_point place, wb_text_align align,
                        double max_width);

#endif
