#include "viewer/hud/screens.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"

#define PANEL_RADIUS 22

/* A grade comes from the share of the pickups that were collected, less a penalty for hits. That is
 * HIT_PENALTY for a hit in every SECONDS_PER_HIT, so that a long song is not marked harder. A short one is
 * allowed FEWEST_ALLOWED_HITS. */
#define HIT_PENALTY 0.6
#define SECONDS_PER_HIT 4
#define FEWEST_ALLOWED_HITS 10
#define GRADE_S_SHARE 0.95 /* and no hits at all */
#define GRADE_A_MERIT 0.82
#define GRADE_B_MERIT 0.62
#define GRADE_C_MERIT 0.4

#define TAP_SCALE_SECONDS 0.3 /* the calibration's scale runs this far each way */

/* A list of these ends with a NULL key. */
typedef struct {
    const char *key;
    const char *action;
} key_hint;

static wb_text_style centred(wb_text_style style) {
    style.align = WB_ALIGN_CENTRE;
    return style;
}

/* A centred row of keycaps, each followed by what it does. */
static void draw_hints(wb_canvas *canvas, double y, const key_hint *hints) {
    const wb_text_style key_style = {.size = 22, .colour = wb_white(1), .bold = true};
    const wb_text_style action_style = {.size = 22, .colour = wb_white(0.75)};
    const double padding = 12;
    const double gap = 44;

    double total_width = 0;
    for (size_t i = 0; hints[i].key; i++) {
        double cap_width = wb_text_width(canvas, key_style, hints[i].key) + 2 * padding;
        total_width += cap_width + padding + gap + wb_text_width(canvas, action_style, hints[i].action);
    }

    double x = WB_CANVAS_CENTRE - (total_width - gap) / 2;
    for (size_t i = 0; hints[i].key; i++) {
        double cap_width = wb_draw_text(canvas, x + padding, y, key_style, "%s", hints[i].key) + 2 * padding;
        wb_draw_box(canvas, (wb_rectangle){x, y - 26, cap_width, 37}, 7, wb_white(0.16));
        double action_width =
            wb_draw_text(canvas, x + cap_width + padding, y, action_style, "%s", hints[i].action);
        x += cap_width + padding + gap + action_width;
    }
}

static void draw_difficulties(wb_canvas *canvas, const char *chosen, wb_colour accent) {
    wb_text_style style = {.size = 28, .align = WB_ALIGN_CENTRE, .bold = true, .spacing = 0.04};
    for (int i = 0; i < WB_DIFFICULTIES; i++) {
        bool is_chosen = strcmp(chosen, wb_difficulty_names[i]) == 0;
        wb_rectangle button = {568 + 200 * i, 740, 184, 60};
        style.colour = is_chosen ? wb_black(1) : wb_white(0.75);
        wb_draw_box(canvas, button, button.height / 2, is_chosen ? accent : wb_black(0.6));
        wb_draw_text(canvas, button.x + button.width / 2, 779, style, "%s", wb_difficulty_names[i]);
    }
}

static void draw_title(wb_canvas *canvas, const wb_level *level, wb_colour accent) {
    static const key_hint hints[] = {
        {"Enter", "fly"}, {"← →", "difficulty"}, {"K", "calibrate"}, {"F1", "keys"}, {0},
    };
    const wb_text_style logo = {.size = 150, .colour = wb_white(1), .bold = true, .spacing = 0.16};
    const wb_text_style title = {.size = 58, .colour = wb_white(1), .bold = true, .max_width = 1500};
    const wb_text_style details = {.size = 28, .colour = wb_white(0.75), .spacing = 0.04};
    const wb_text_style footnote = {.size = 22, .colour = wb_white(0.55)};
    const wb_level_info *info = wb_level_about(level);
    int seconds = (int)info->duration;
    char tempo[32] = "no pulse";
    if (info->bpm > 0)
        snprintf(tempo, sizeof tempo, "%g BPM", wb_shown_bpm(level));

    wb_draw_text(canvas, WB_CANVAS_CENTRE, 300, centred(logo), "WARPBEAT");
    wb_draw_box(canvas, (wb_rectangle){760, 346, 400, 4}, 2, accent);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 620, centred(title), "%s", info->title);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 672, centred(details), "%d:%02d   ·   %s", seconds / 60,
                 seconds % 60, tempo);
    draw_difficulties(canvas, info->difficulty, accent);
    draw_hints(canvas, 930, hints);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 1000, centred(footnote),
                 "Drop any song on this window to play it");
}

static void draw_pause(wb_canvas *canvas, const wb_playthrough *game, wb_colour accent) {
    static const key_hint hints[] = {
        {"Esc", "resume"}, {"R", "restart"}, {"Backspace", "title"}, {"F1", "keys"}, {0},
    };
    const wb_text_style heading = {.size = 84, .colour = wb_white(1), .bold = true, .spacing = 0.2};
    const wb_text_style details = {.size = 28, .colour = accent, .bold = true, .spacing = 0.06};
    const wb_level *level = game->content->level;
    double time = fmax(game->time, 0);
    char place[WB_POSITION_SIZE];
    if (wb_level_about(level)->has_pulse) {
        wb_position position = wb_level_position(level, time + WB_BOUNDARY_MARGIN_SECONDS);
        snprintf(place, sizeof place, "%d:%g", position.bar, floor(100 * position.beat) / 100);
    } else {
        snprintf(place, sizeof place, "%.2f s", time);
    }

    wb_draw_box(canvas, (wb_rectangle){540, 150, 840, 270}, PANEL_RADIUS, wb_black(0.85));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 250, centred(heading), "PAUSED");
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 304, centred(details), "at %s", place);
    draw_hints(canvas, 380, hints);
}

static char grade_of(const wb_scoreboard *scoreboard, double duration) {
    int pickups = scoreboard->collected + scoreboard->missed;
    double share = 1;
    if (pickups > 0)
        share = (double)scoreboard->collected / pickups;
    if (scoreboard->hits == 0 && share >= GRADE_S_SHARE)
        return 'S';

    double allowed_hits = fmax(duration / SECONDS_PER_HIT, FEWEST_ALLOWED_HITS);
    double merit = share - HIT_PENALTY * scoreboard->hits / allowed_hits;
    if (merit >= GRADE_A_MERIT)
        return 'A';
    if (merit >= GRADE_B_MERIT)
        return 'B';
    if (merit >= GRADE_C_MERIT)
        return 'C';
    return 'D';
}

static void draw_result_row(wb_canvas *canvas, int row, const char *name, const char *value) {
    const wb_text_style name_style = {.size = 28, .colour = wb_white(0.7)};
    const wb_text_style value_style = {
        .size = 28, .colour = wb_white(1), .align = WB_ALIGN_RIGHT, .bold = true};
    double y = 560 + 56 * row;
    wb_rectangle rule = {470, y - 38, 620, 1};
    wb_draw_box(canvas, rule, 0, wb_white(0.14));
    wb_draw_text(canvas, rule.x, y, name_style, "%s", name);
    wb_draw_text(canvas, rule.x + rule.width, y, value_style, "%s", value);
}

static void draw_count_row(wb_canvas *canvas, int row, const char *name, int count) {
    char value[16];
    snprintf(value, sizeof value, "%d", count);
    draw_result_row(canvas, row, name, value);
}

static void draw_result_table(wb_canvas *canvas, const wb_scoreboard *scoreboard) {
    char collected[32];
    int pickups = scoreboard->collected + scoreboard->missed;
    snprintf(collected, sizeof collected, "%d of %d", scoreboard->collected, pickups);
    draw_result_row(canvas, 0, "Collected", collected);
    draw_count_row(canvas, 1, "Best combo", scoreboard->best_combo);
    draw_count_row(canvas, 2, "Close calls", scoreboard->close_calls);
    draw_count_row(canvas, 3, "Destroyed", scoreboard->destroyed);
    draw_count_row(canvas, 4, "Hits taken", scoreboard->hits);
}

static void draw_results(wb_canvas *canvas, const wb_playthrough *game, wb_colour accent) {
    static const key_hint hints[] = {{"Enter", "again"}, {"Esc", "title"}, {"Q", "quit"}, {0}};
    const wb_scoreboard *scoreboard = &game->world.scoreboard;
    const wb_level_info *info = wb_level_about(game->content->level);
    char grade = grade_of(scoreboard, info->duration);
    char score[WB_SCORE_TEXT_SIZE];
    wb_format_score(scoreboard->score, score);
    const char *assistance = game->used_autopilot ? "  ·  with the autopilot" : "";

    const wb_text_style title = {.size = 46, .colour = wb_white(1), .bold = true, .max_width = 980};
    const wb_text_style details = {.size = 24, .colour = accent, .bold = true, .spacing = 0.06};
    const wb_text_style score_style = {.size = 112, .colour = wb_white(1), .bold = true, .spacing = 0.02};
    const wb_text_style grade_style = {
        .size = 300, .colour = grade == 'S' ? wb_gold(1) : accent, .bold = true};
    const double left = 470;
    wb_draw_box(canvas, (wb_rectangle){400, 170, 1120, 690}, PANEL_RADIUS, wb_black(0.8));
    wb_draw_text(canvas, left, 266, title, "%s", info->title);
    wb_draw_text(canvas, left, 308, details, "%s%s", info->difficulty, assistance);
    wb_draw_text(canvas, left, 460, score_style, "%s", score);
    wb_draw_text(canvas, 1330, 700, centred(grade_style), "%c", grade);
    draw_result_table(canvas, scoreboard);
    draw_hints(canvas, 940, hints);
}

static void draw_help_column(wb_canvas *canvas, double x, const char *heading, const key_hint *hints,
                             wb_colour accent) {
    const wb_text_style heading_style = {.size = 28, .colour = accent, .bold = true, .spacing = 0.14};
    const wb_text_style key_style = {.size = 26, .colour = wb_white(1), .bold = true};
    const wb_text_style action_style = {.size = 26, .colour = wb_white(0.72)};
    double y = 226;
    wb_draw_text(canvas, x, y, heading_style, "%s", heading);
    for (size_t i = 0; hints[i].key; i++) {
        y += 57;
        wb_draw_text(canvas, x, y, key_style, "%s", hints[i].key);
        wb_draw_text(canvas, x + 200, y, action_style, "%s", hints[i].action);
    }
}

static void draw_help(wb_canvas *canvas, wb_colour accent) {
    static const key_hint flying[] = {
        {"← →  A D", "steer; or use the mouse or a stick"},
        {"Space", "fire; or a button"},
        {"Esc  P", "pause"},
        {"R", "restart"},
        {"O", "autopilot"},
        {"1 2 3  Tab", "tunnel, field, spectrum"},
        {"K", "calibrate the sound's delay"},
        {"−  +", "change that delay by 5 ms"},
        {"F11", "full screen"},
        {"Q", "quit"},
        {0},
    };
    static const key_hint designing[] = {
        {"[  ]", "a bar back, or on"},
        {"PgUp  PgDn", "a section back, or on"},
        {"Home", "the start"},
        {"T", "the timeline; click it to seek"},
        {"L", "loop this region or section"},
        {"C", "click on beats, on spawns, or not"},
        {"E", "hear the analysis EQ"},
        {"F", "frame rate"},
        {"V", "vsync"},
        {"F1", "this page"},
        {0},
    };
    const wb_text_style footnote = {.size = 24, .colour = wb_white(0.6)};
    wb_draw_box(canvas, (wb_rectangle){200, 140, 1520, 800}, PANEL_RADIUS, wb_black(0.88));
    draw_help_column(canvas, 270, "FLYING", flying, accent);
    draw_help_column(canvas, 1000, "DESIGNING", designing, accent);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 888, centred(footnote),
                 "Save the recipe, script, MIDI or audio file, and the level reloads where you are.");
}

/* A line from early to late, with a dot for each tap. */
static void draw_tap_scale(wb_canvas *canvas, const wb_overlay *overlay, wb_colour accent) {
    const wb_text_style left_label = {.size = 22, .colour = wb_white(0.55)};
    const wb_text_style right_label = {.size = 22, .colour = wb_white(0.55), .align = WB_ALIGN_RIGHT};
    const double half_width = 440;
    const double y = 560;
    const double dot_radius = 9;
    wb_draw_box(canvas, (wb_rectangle){WB_CANVAS_CENTRE - half_width, y - 1, 2 * half_width, 2}, 0,
                wb_white(0.3));
    wb_draw_box(canvas, (wb_rectangle){WB_CANVAS_CENTRE - 1, y - 30, 2, 60}, 0, wb_white(0.5));
    wb_draw_text(canvas, WB_CANVAS_CENTRE - half_width, y + 60, left_label, "early");
    wb_draw_text(canvas, WB_CANVAS_CENTRE + half_width, y + 60, right_label, "late");
    for (int i = 0; i < overlay->tap_count; i++) {
        double offset = half_width * wb_clamp(overlay->tap_delays[i] / TAP_SCALE_SECONDS, -1, 1);
        wb_rectangle dot = {WB_CANVAS_CENTRE - dot_radius + offset, y - dot_radius, 2 * dot_radius,
                            2 * dot_radius};
        wb_draw_box(canvas, dot, dot_radius, wb_scale_colour(accent, 1, 0.7));
    }
}

static void draw_calibration(wb_canvas *canvas, const wb_overlay *overlay, wb_colour accent) {
    static const key_hint hints[] = {{"Esc", "keep it as it is"}, {0}};
    const wb_text_style heading = {.size = 48, .colour = wb_white(1), .bold = true};
    const wb_text_style advice = {.size = 26, .colour = wb_white(0.7)};
    const wb_text_style status = {.size = 28, .colour = wb_white(0.9)};
    wb_draw_box(canvas, (wb_rectangle){400, 270, 1120, 500}, PANEL_RADIUS, wb_black(0.88));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 372, centred(heading), "Tap Space on each click");
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 426, centred(advice),
                 "Go by your ears. This measures how late your speakers or headphones are.");
    draw_tap_scale(canvas, overlay, accent);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 706, centred(status),
                 "%d of %d taps   ·   the delay is now %.0f ms", overlay->tap_count, WB_CALIBRATION_TAPS,
                 overlay->latency * 1e3);
    draw_hints(canvas, 850, hints);
}

void wb_draw_screen(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay) {
    wb_colour accent = wb_hud_accent(game);
    switch (overlay->screen) {
    case WB_SCREEN_PLAY:
        break;
    case WB_SCREEN_TITLE:
        draw_title(canvas, game->content->level, accent);
        break;
    case WB_SCREEN_PAUSE:
        draw_pause(canvas, game, accent);
        break;
    case WB_SCREEN_RESULTS:
        draw_results(canvas, game, accent);
        break;
    case WB_SCREEN_HELP:
        draw_help(canvas, accent);
        break;
    case WB_SCREEN_CALIBRATE:
        draw_calibration(canvas, overlay, accent);
        break;
    }
}
