#include "viewer/hud/screens.h"

#include <string.h>

#include "base/numbers.h"

static void draw_hints(wb_canvas *canvas, double y, const char *const *pairs) {
    const double padding = 12, between = 44;
    double x = 0;
    for (int shown = 0; shown < 2; shown++, x = 960 - (x - between) / 2)
        for (const char *const *pair = pairs; *pair; pair += 2) {
            double key = wb_text(canvas, x + padding, y, (wb_type){22, wb_white(shown), 0, true, 0, 0}, "%s",
                                 pair[0]) +
                         2 * padding;
            wb_box(canvas, (wb_rectangle){x, y - 26, key * shown, 37}, 7, wb_white(0.16));
            x += key + padding + between +
                 wb_text(canvas, x + key + padding, y, (wb_type){22, wb_white(0.75 * shown), 0, false, 0, 0},
                         "%s", pair[1]);
        }
}

static void draw_title(wb_canvas *canvas, const wb_level *level, wb_colour accent) {
    wb_text(canvas, 960, 300, (wb_type){150, wb_white(1), 0.5, true, 0.16, 0}, "WARPBEAT");
    wb_box(canvas, (wb_rectangle){760, 346, 400, 4}, 2, accent);
    wb_text(canvas, 960, 620, (wb_type){58, wb_white(1), 0.5, true, 0, 1500}, "%s",
            wb_level_about(level)->title);
    int seconds = (int)wb_level_about(level)->duration;
    if (wb_level_about(level)->bpm > 0)
        wb_text(canvas, 960, 672, (wb_type){28, wb_white(0.75), 0.5, false, 0.04, 0}, "%d:%02d   ·   %g BPM",
                seconds / 60, seconds % 60, wb_round(wb_level_about(level)->bpm, 100));
    else
        wb_text(canvas, 960, 672, (wb_type){28, wb_white(0.75), 0.5, false, 0.04, 0},
                "%d:%02d   ·   no pulse", seconds / 60, seconds % 60);
    for (int i = 0; i < WB_DIFFICULTIES; i++) {
        bool chosen = !strcmp(wb_level_about(level)->difficulty, wb_difficulty_names[i]);
        wb_box(canvas, (wb_rectangle){568 + 200 * i, 740, 184, 60}, 30, chosen ? accent : wb_ink(0.6));
        wb_text(canvas, 660 + 200 * i, 779,
                (wb_type){28, chosen ? wb_ink(1) : wb_white(0.75), 0.5, true, 0.04, 0}, "%s",
                wb_difficulty_names[i]);
    }
    draw_hints(canvas, 930,
               (const char *[]){"Enter", "fly", "← →", "difficulty", "K", "calibrate", "F1", "keys", NULL});
    wb_text(canvas, 960, 1000, (wb_type){22, wb_white(0.55), 0.5, false, 0, 0},
            "Drop any song on this window to play it");
}

static void draw_results(wb_canvas *canvas, const wb_game *game, wb_colour accent) {
    const wb_scoreboard *tally = &game->world.scoreboard;
    int pickups = tally->collected + tally->missed;
    double share = pickups ? (double)tally->collected / pickups : 1,
           merit = share - 0.6 * tally->hits / fmax(wb_level_about(game->stage->level)->duration / 4, 10);
    const char *grade = !tally->hits && share >= 0.95 ? "S"
                        : merit >= 0.82               ? "A"
                        : merit >= 0.62               ? "B"
                        : merit >= 0.4                ? "C"
                                                      : "D";
    char text[32];
    wb_box(canvas, (wb_rectangle){400, 170, 1120, 690}, 22, wb_ink(0.8));
    wb_text(canvas, 470, 266, (wb_type){46, wb_white(1), 0, true, 0, 980}, "%s",
            wb_level_about(game->stage->level)->title);
    wb_text(canvas, 470, 308, (wb_type){24, accent, 0, true, 0.06, 0}, "%s%s",
            wb_level_about(game->stage->level)->difficulty, game->assisted ? "  ·  with the autopilot" : "");
    wb_text(canvas, 470, 460, (wb_type){112, wb_white(1), 0, true, 0.02, 0}, "%s",
            wb_score_text(tally->score, text));
    wb_text(canvas, 1330, 700, (wb_type){300, *grade == 'S' ? WB_GOLD : accent, 0.5, true, 0, 0}, "%s",
            grade);
    const struct {
        const char *name;
        int value;
    } rows[] = {{"Collected", tally->collected},
                {"Best combo", tally->best_combo},
                {"Close calls", tally->close_calls},
                {"Destroyed", tally->destroyed},
                {"Hits taken", tally->hits}};
    for (size_t i = 0; i < WB_COUNT(rows); i++) {
        double y = 560 + 56.0 * (double)i;
        wb_box(canvas, (wb_rectangle){470, y - 38, 620, 1}, 0, wb_white(0.14));
        wb_text(canvas, 470, y, (wb_type){28, wb_white(0.7), 0, false, 0, 0}, "%s", rows[i].name);
        if (i)
            wb_text(canvas, 1090, y, (wb_type){28, wb_white(1), 1, true, 0, 0}, "%d", rows[i].value);
        else
            wb_text(canvas, 1090, y, (wb_type){28, wb_white(1), 1, true, 0, 0}, "%d of %d", rows[i].value,
                    pickups);
    }
    draw_hints(canvas, 940, (const char *[]){"Enter", "again", "Esc", "title", "Q", "quit", NULL});
}

static void draw_help(wb_canvas *canvas, wb_colour accent) {
    static const char *const columns[][25] = {
        {"FLYING",
         "← →  A D",
         "steer; or use the mouse or a stick",
         "Space",
         "fire; or a button",
         "Esc  P",
         "pause",
         "R",
         "restart",
         "O",
         "autopilot",
         "1 2 3  Tab",
         "tunnel, field, spectrum",
         "K",
         "calibrate the sound's delay",
         "−  +",
         "change that delay by 5 ms",
         "F11",
         "full screen",
         "Q",
         "quit",
         NULL},
        {"DESIGNING",
         "[  ]",
         "a bar back, or on",
         "PgUp  PgDn",
         "a section back, or on",
         "Home",
         "the start",
         "T",
         "the timeline; click it to seek",
         "L",
         "loop this region or section",
         "C",
         "click on beats, on spawns, or not",
         "E",
         "hear the analysis EQ",
         "F",
         "frame rate",
         "V",
         "vsync",
         "F1",
         "this page",
         NULL},
    };
    wb_box(canvas, (wb_rectangle){200, 140, 1520, 800}, 22, wb_ink(0.88));
    for (size_t column = 0; column < WB_COUNT(columns); column++) {
        double x = 270 + 730.0 * (double)column, y = 226;
        wb_text(canvas, x, y, (wb_type){28, accent, 0, true, 0.14, 0}, "%s", columns[column][0]);
        for (const char *const *pair = columns[column] + 1; *pair; pair += 2) {
            wb_text(canvas, x, y += 57, (wb_type){26, wb_white(1), 0, true, 0, 0}, "%s", pair[0]);
            wb_text(canvas, x + 200, y, (wb_type){26, wb_white(0.72), 0, false, 0, 0}, "%s", pair[1]);
        }
    }
    wb_text(canvas, 960, 888, (wb_type){24, wb_white(0.6), 0.5, false, 0, 0},
            "Save the recipe, script, MIDI or audio file, and the level reloads where you are.");
}

static void draw_calibration(wb_canvas *canvas, const wb_overlay *overlay, wb_colour accent) {
    const double widest_seconds = 0.3;
    wb_box(canvas, (wb_rectangle){400, 270, 1120, 500}, 22, wb_ink(0.88));
    wb_text(canvas, 960, 372, (wb_type){48, wb_white(1), 0.5, true, 0, 0}, "Tap Space on each click");
    wb_text(canvas, 960, 426, (wb_type){26, wb_white(0.7), 0.5, false, 0, 0},
            "Go by your ears. This measures how late your speakers or headphones are.");
    wb_box(canvas, (wb_rectangle){520, 559, 880, 2}, 0, wb_white(0.3));
    wb_box(canvas, (wb_rectangle){959, 530, 2, 60}, 0, wb_white(0.5));
    wb_text(canvas, 520, 620, (wb_type){22, wb_white(0.55), 0, false, 0, 0}, "early");
    wb_text(canvas, 1400, 620, (wb_type){22, wb_white(0.55), 1, false, 0, 0}, "late");
    for (int i = 0; i < overlay->tap_count; i++)
        wb_box(canvas,
               (wb_rectangle){951 + 440 * wb_clamp(overlay->taps[i] / widest_seconds, -1, 1), 551, 18, 18}, 9,
               wb_scaled(accent, 1, 0.7));
    wb_text(canvas, 960, 706, (wb_type){28, wb_white(0.9), 0.5, false, 0, 0},
            "%d of %d taps   ·   the delay is now %.0f ms", overlay->tap_count, WB_CALIBRATION_TAPS,
            overlay->latency * 1e3);
    draw_hints(canvas, 850, (const char *[]){"Esc", "keep it as it is", NULL});
}

void wb_draw_screens(wb_canvas *canvas, const wb_game *game, const wb_overlay *overlay) {
    const wb_level *level = game->stage->level;
    wb_colour accent = wb_shown(wb_colour_at(level, game->time, true), 1);
    if (overlay->screen == WB_SCREEN_TITLE) {
        draw_title(canvas, level, accent);
    } else if (overlay->screen == WB_SCREEN_PAUSE) {
        char position[48];
        wb_position place = wb_level_position(level, fmax(game->time, 0) + 1e-3);
        if (wb_level_about(level)->has_pulse)
            snprintf(position, sizeof position, "%d:%g", place.bar, floor(100 * place.beat) / 100);
        else
            snprintf(position, sizeof position, "%.2f s", fmax(game->time, 0));
        wb_box(canvas, (wb_rectangle){540, 150, 840, 270}, 22, wb_ink(0.85));
        wb_text(canvas, 960, 250, (wb_type){84, wb_white(1), 0.5, true, 0.2, 0}, "PAUSED");
        wb_text(canvas, 960, 304, (wb_type){28, accent, 0.5, true, 0.06, 0}, "at %s", position);
        draw_hints(
            canvas, 380,
            (const char *[]){"Esc", "resume", "R", "restart", "Backspace", "title", "F1", "keys", NULL});
    } else if (overlay->screen == WB_SCREEN_RESULTS) {
        draw_results(canvas, game, accent);
    } else if (overlay->screen == WB_SCREEN_HELP) {
        draw_help(canvas, accent);
    } else if (overlay->screen == WB_SCREEN_CALIBRATE) {
        draw_calibration(canvas, overlay, accent);
    }
}
