/* The parts from which the screens, and each game's share of them, are made. */
#ifndef WB_VIEWER_HUD_WIDGETS_H
#define WB_VIEWER_HUD_WIDGETS_H

#include "viewer/hud/overlay.h"

/* Where a game's own parts go. */
#define WB_TITLE_HINTS_Y 930.0
#define WB_GAME_HELP_X 270.0
#define WB_RESULTS_LEFT 470.0

/* A list of these ends with a NULL key. */
typedef struct {
    const char *key;
    const char *action;
} wb_key_hint;

/* A centred row of keycaps, each followed by what it does. */
void wb_draw_hints(wb_canvas *canvas, double y, const wb_key_hint *hints);
/* The title's row of them. `action` is what Enter does. */
void wb_draw_title_hints(wb_canvas *canvas, const char *action, const char *calibration_key);
void wb_draw_help_column(wb_canvas *canvas, double x, const char *heading, const wb_key_hint *hints,
                         wb_colour accent);

/* A name and a value under a rule, which starts at `place` and is `width` long. */
void wb_draw_result_row(wb_canvas *canvas, wb_point place, double width, const char *name, const char *format,
                        ...) WB_PRINTF(5);
/* On the results screen. */
void wb_draw_final_score(wb_canvas *canvas, int64_t score);

#endif
