/* The parts from which the screens, and each game's share of them, are made. */
#ifndef WB_VIEWER_HUD_WIDGETS_H
#define WB_VIEWER_HUD_WIDGETS_H

#include "viewer/hud/overlay.h"

#define WB_PANEL_RADIUS 22
#define WB_RESULTS_LEFT 470.0 /* where a game's own results start */

/* A list of these ends with a NULL key. */
typedef struct {
    const char *key;
    const char *action;
} wb_key_hint;

/* A centred row of keycaps, each followed by what it does. */
void wb_draw_hints(wb_canvas *canvas, double y, const wb_key_hint *hints);

/* A name and a value under a rule, which starts at `place` and is `width` long. */
void wb_draw_result_row(wb_canvas *canvas, wb_point place, double width, const char *name, const char *format,
                        ...) WB_PRINTF(5);
/* On the results screen. */
void wb_draw_final_score(wb_canvas *canvas, int64_t score);

#endif
