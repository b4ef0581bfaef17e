#include "viewer/games/events/screens.h"

#include "viewer/games/events/rows.h"
#include "viewer/hud/help.h"

void wb_draw_events_title(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay,
                          double y) {
    (void)game;
    const wb_key_hint watching[] = {
        {overlay->uses_gamepad ? "Start" : "Esc", "pause; this level has only cues, to watch"}, {0}};
    wb_draw_hints(canvas, y, watching);
}

void wb_draw_events_help(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay) {
    static const wb_key_hint watching[] = {
        {"Esc  P", "pause"},
        {"R", "restart"},
        {"1 2 3 4  Tab", "tunnel, field, spectrum, show"},
        {"F2  −  +", "measure the sound's delay; change it"},
        {"F5", "settings"},
        {"F11", "full screen"},
        {"Q", "quit"},
        {0},
    };
    (void)overlay;
    wb_draw_help_list(canvas, WB_FIRST_HELP_LIST, "WATCHING", watching, wb_hud_accent(game));
}

/* There is no score, so it counts the cues of each name, in two columns. */
void wb_draw_events_results(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options) {
    (void)options;
    const wb_cue_rows *rows = wb_cue_rows_of(game);
    const wb_text_style total = {.size = 72, .colour = wb_white(1), .bold = true};
    const size_t column_rows = WB_MOST_CUE_ROWS / 2;
    wb_draw_text(canvas, WB_RESULTS_LEFT, 420, total, "Cues: %zu",
                 wb_level_about(game->content->level)->cue_count);
    for (size_t i = 0; i < rows->count; i++) {
        double x = WB_RESULTS_LEFT + (i < column_rows ? 0 : 540);
        wb_point place = {x, 480 + 56 * (double)(i % column_rows)};
        wb_draw_result_row(canvas, place, 440, rows->items[i].name, "%zu", rows->items[i].cues.count);
    }
}
