/* The score and the notices, and which other parts are shown. */
#include "viewer/hud/hud.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "viewer/hud/instrument.h"
#include "viewer/hud/screens.h"
#include "viewer/hud/strip.h"

#define POPUP_SECONDS 0.7
#define CUE_SECONDS 2.0

enum { MOST_POPUPS = 4 };

static void draw_popups(wb_canvas *canvas, const wb_game *game) {
    static const char *const words[] = {[WB_WORLD_EVENT_COLLECT] = "",
                                        [WB_WORLD_EVENT_CLOSE_CALL] = "CLOSE CALL  ",
                                        [WB_WORLD_EVENT_DESTROY] = "DESTROYED  "};
    for (size_t back = 1, shown = 0;
         back <= WB_MIN(game->burst_count, (size_t)WB_MOST_BURSTS) && shown < MOST_POPUPS; back++) {
        const wb_burst *burst = &game->bursts[(game->burst_count - back) % WB_MOST_BURSTS];
        double left = 1 - fmax(game->time - burst->time, 0) / POPUP_SECONDS;
        if (left <= 0)
            break;
        if (burst->what.points)
            wb_text(canvas, 1860, 214 + 32.0 * (double)shown++,
                    (wb_type){24, wb_scaled(burst->what.kind ? WB_GOLD : wb_white(1), 1, fmin(2 * left, 0.9)),
                              1, true, 0.04, 0},
                    "%s+%d", words[burst->what.kind], burst->what.points);
    }
}

static void draw_score(wb_canvas *canvas, const wb_game *game, const wb_overlay *overlay) {
    const wb_level *level = game->stage->level;
    const wb_scoreboard *tally = &game->world.scoreboard;
    wb_colour accent = wb_shown(wb_colour_at(level, game->time, true), 1);
    int multiplier = wb_world_multiplier(&game->world);
    char text[32];
    wb_shade_top(canvas);
    wb_text(canvas, 60, 88, (wb_type){36, wb_white(1), 0, true, 0, 760}, "%s", wb_level_about(level)->title);
    double width = wb_text(canvas, 60, 124, (wb_type){22, accent, 0, true, 0.08, 0}, "%s",
                           wb_level_about(level)->difficulty);
    if (wb_level_about(level)->bpm > 0)
        width += 22 + wb_text(canvas, 82 + width, 124, (wb_type){22, wb_white(0.7), 0, false, 0.06, 0},
                              "%g BPM", wb_round(wb_level_about(level)->bpm, 100));
    if (overlay->interactive && (game->autopilot || game->playback))
        wb_text(canvas, 82 + width, 124, (wb_type){22, WB_GOLD, 0, true, 0.08, 0},
                game->playback ? "replay" : "autopilot");
    wb_text(canvas, 1860, 104, (wb_type){64, wb_white(1), 1, true, 0.02, 0}, "%s",
            wb_score_text(tally->score, text));
    wb_text(canvas, 1860, 160,
            (wb_type){40, multiplier == WB_TOP_MULTIPLIER ? WB_GOLD : accent, 1, true, 0, 0}, "×%d",
            multiplier);
    for (int pip = 0; pip < WB_COMBO_PER_TIER; pip++) {
        bool lit = multiplier == WB_TOP_MULTIPLIER || pip < tally->combo % WB_COMBO_PER_TIER;
        wb_box(canvas, (wb_rectangle){1610 + 23 * pip, 143, 18, 8}, 3, lit ? accent : wb_white(0.18));
    }
    draw_popups(canvas, game);
    size_t after = 0;
    for (size_t end = wb_level_about(level)->cue_count; after < end;) {
        size_t middle = (after + end) / 2;
        if (wb_level_cue(level, middle)->time < game->time)
            after = middle + 1;
        else
            end = middle;
    }
    const wb_cue *cue = after ? wb_level_cue(level, after - 1) : NULL;
    if (cue && game->time < cue->time + fmax(cue->duration, CUE_SECONDS))
        wb_text(canvas, 960, 200, (wb_type){34, WB_GOLD, 0.5, true, 0.12, 900}, "%s", cue->name);
}

static void draw_notices(wb_canvas *canvas, const wb_overlay *overlay) {
    if (overlay->problem) {
        wb_type type = {26, wb_white(0), 0, false, 0, 1140};
        double height = 104 + 35 * wb_paragraph(canvas, 0, 0, type, overlay->problem);
        type.colour = wb_white(1);
        wb_box(canvas, (wb_rectangle){360, 250, 1200, height}, 12, (wb_colour){0.22F, 0.03F, 0.05F, 0.94F});
        wb_text(canvas, 390, 298, (wb_type){26, {1, 0.6F, 0.55F, 1}, 0, true, 0, 0},
                "That could not be loaded, so the last good level is still playing");
        wb_paragraph(canvas, 390, 348, type, overlay->problem);
    }
    if (overlay->notice) {
        wb_type type = {26, wb_white(0), 0.5, false, 0, 1500};
        double width = wb_text(canvas, 0, 0, type, "%s", overlay->notice) + 56;
        type.colour = wb_white(1);
        wb_box(canvas, (wb_rectangle){960 - width / 2, 22, width, 52}, 26, wb_ink(0.82));
        wb_text(canvas, 960, 57, type, "%s", overlay->notice);
    }
    if (overlay->fps > 0)
        wb_text(canvas, 60, 36, (wb_type){22, wb_white(0.8), 0, false, 0, 0}, "%.0f fps", overlay->fps);
}

void wb_draw_hud(wb_canvas *canvas, const wb_game *game, wb_view view, const wb_overlay *overlay) {
    bool in_game = overlay->screen == WB_SCREEN_PLAY || overlay->screen == WB_SCREEN_PAUSE;
    if (view == WB_VIEW_SPECTRUM)
        wb_draw_instrument(canvas, game, overlay);
    else if (in_game)
        draw_score(canvas, game, overlay);
    if (in_game && (overlay->strip || view == WB_VIEW_SPECTRUM || overlay->screen == WB_SCREEN_PAUSE)) {
        wb_draw_strip(canvas, game, overlay);
    } else if (in_game) {
        wb_box(canvas, (wb_rectangle){60, 1046, 1800, 4}, 2, wb_white(0.14));
        wb_box(
            canvas,
            (wb_rectangle){
                60, 1046,
                1800 * wb_clamp(game->time / fmax(wb_level_about(game->stage->level)->duration, 1e-3), 0, 1),
                4},
            2, wb_white(0.8));
    }
    if (view != WB_VIEW_SPECTRUM ||
        overlay->screen != WB_SCREEN_PAUSE) /* a musician pauses in order to look */
        wb_draw_screens(canvas, game, overlay);
    draw_notices(canvas, overlay);
}
