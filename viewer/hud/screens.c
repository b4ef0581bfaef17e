#include "viewer/hud/screens.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "viewer/hud/help.h"

#define MENU_WIDTH 1200.0 /* of the widest panel with its border, and of the logo with its margins */

#define TAP_SCALE_SECONDS 0.3 /* the calibration's scale runs this far each way */

static const wb_key_hint ending_hints[] = {{"Enter", "again"}, {"Esc", "title"}, {"Q", "quit"}, {0}};

static wb_text_style centred(wb_text_style style) {
    style.align = WB_ALIGN_CENTRE;
    return style;
}

static void draw_difficulties(wb_canvas *canvas, const char *chosen, wb_colour accent) {
    double y = wb_title_hints_y(canvas) - 190;
    wb_text_style style = {.size = 28, .align = WB_ALIGN_CENTRE, .bold = true, .spacing = 0.04};
    for (int i = 0; i < WB_DIFFICULTIES; i++) {
        bool is_chosen = strcmp(chosen, wb_difficulty_names[i]) == 0;
        wb_rectangle button = {568 + 200 * i, y, 184, 60};
        style.colour = is_chosen ? wb_black(1) : wb_white(0.75);
        wb_draw_box(canvas, button, button.height / 2, is_chosen ? accent : wb_black(0.6));
        wb_draw_text(canvas, button.x + button.width / 2, y + 39, style, "%s", wb_difficulty_names[i]);
    }
}

static void draw_title(wb_canvas *canvas, const wb_content *content, wb_colour accent) {
    wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
    const wb_text_style logo = {.size = 150, .colour = wb_white(1), .bold = true, .spacing = 0.16};
    const wb_text_style title = {
        .size = 58, .colour = wb_white(1), .bold = true, .max_width = fmin(inside.width, 1500)};
    const wb_text_style details = {.size = 28, .colour = wb_white(0.75), .spacing = 0.04};
    const wb_text_style footnote = {.size = 22, .colour = wb_white(0.55)};
    const wb_level_info *info = wb_level_about(content->level);
    int seconds = (int)info->duration;
    char tempo[32] = "no pulse";
    if (info->bpm > 0)
        snprintf(tempo, sizeof tempo, "%g BPM", wb_shown_bpm(content->level));

    /* In a tall frame the logo rises as far as the rest sinks. */
    double hints_y = wb_title_hints_y(canvas);
    double logo_y = 1230 - hints_y;
    wb_draw_text(canvas, WB_CANVAS_CENTRE, logo_y, centred(logo), "WARPBEAT");
    wb_draw_box(canvas, (wb_rectangle){760, logo_y + 46, 400, 4}, 2, accent);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, hints_y - 310, centred(title), "%s", content->title);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, hints_y - 258, centred(details), "%d:%02d   ·   %s", seconds / 60,
                 seconds % 60, tempo);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, hints_y + 70, centred(footnote),
                 "Drop any song on this window to play it");
}

static void draw_pause(wb_canvas *canvas, const wb_playthrough *game, wb_colour accent) {
    static const wb_key_hint hints[] = {
        {"Esc", "resume"}, {"R", "restart"}, {"Backspace", "title"}, {"F1", "keys"}, {0},
    };
    const wb_text_style heading = {.size = 84, .colour = wb_white(1), .bold = true, .spacing = 0.2};
    const wb_text_style details = {.size = 28, .colour = accent, .bold = true, .spacing = 0.06};
    const wb_level *level = game->content->level;
    double time = fmax(wb_playthrough_place(game), 0);
    char place[WB_POSITION_SIZE];
    if (wb_level_about(level)->has_pulse) {
        wb_position position = wb_level_position(level, time + WB_BOUNDARY_MARGIN_SECONDS);
        snprintf(place, sizeof place, "%d:%g", position.bar, floor(100 * position.beat) / 100);
    } else {
        snprintf(place, sizeof place, "%.2f s", time);
    }

    wb_draw_box(canvas, (wb_rectangle){540, 150, 840, 270}, WB_PANEL_RADIUS, wb_black(0.85));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 250, centred(heading), "PAUSED");
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 304, centred(details), "at %s", place);
    wb_draw_hints(canvas, 380, hints);
}

static void draw_results(wb_canvas *canvas, const wb_playthrough *game, wb_colour accent) {
    const wb_level_info *info = wb_level_about(game->content->level);
    bool was_assisted = game->used_autopilot && game->kind->replay_json;
    const char *assistance = was_assisted ? "  ·  with the autopilot" : "";

    const wb_text_style title = {.size = 46, .colour = wb_white(1), .bold = true, .max_width = 980};
    const wb_text_style details = {.size = 24, .colour = accent, .bold = true, .spacing = 0.06};
    wb_draw_box(canvas, (wb_rectangle){400, 170, 1120, 690}, WB_PANEL_RADIUS, wb_black(0.8));
    wb_draw_text(canvas, WB_RESULTS_LEFT, 266, title, "%s", game->content->title);
    wb_draw_text(canvas, WB_RESULTS_LEFT, 308, details, "%s%s", info->difficulty, assistance);
    game->kind->draw_results(canvas, game);
    wb_draw_hints(canvas, 940, ending_hints);
}

/* The show has no results, so it ends on its credits. */
static void draw_credits(wb_canvas *canvas, const wb_content *content) {
    const wb_text_style title = {.size = 58, .colour = wb_white(1), .bold = true, .max_width = 1000};
    const wb_text_style artist = {.size = 32, .colour = wb_white(0.8), .spacing = 0.03, .max_width = 1000};
    wb_draw_box(canvas, (wb_rectangle){400, 390, 1120, 300}, WB_PANEL_RADIUS, wb_black(0.8));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 496, centred(title), "%s", content->title);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 548, centred(artist), "%s", content->artist);
    wb_draw_hints(canvas, 640, ending_hints);
}

static void draw_show_help(wb_canvas *canvas, wb_colour accent) {
    static const wb_key_hint watching[] = {
        {"Space  Esc", "pause"},
        {"R", "restart"},
        {"N", "the next look"},
        {"1 2 3 4  Tab", "tunnel, field, spectrum, show"},
        {"K", "calibrate the sound's delay"},
        {"−  +", "change that delay by 5 ms"},
        {"F  V", "frame rate, vsync"},
        {"F11", "full screen"},
        {"F1", "this page"},
        {"Q", "quit"},
        {0},
    };
    static const wb_key_hint seeking[] = {
        {"[  ]", "a bar back, or on"},
        {"PgUp  PgDn", "a section back, or on"},
        {"Home", "the start"},
        {"T", "the timeline; click it to seek"},
        {"L", "loop this region or section"},
        {0},
    };
    wb_draw_help_panel(canvas,
                       "Save the look, the cover or the audio file, and the show reloads where you are.");
    wb_draw_help_list(canvas, WB_FIRST_HELP_LIST, "WATCHING", watching, accent);
    wb_draw_help_list(canvas, WB_SECOND_HELP_LIST, "SEEKING", seeking, accent);
}

static void draw_game_help(wb_canvas *canvas, wb_colour accent) {
    static const wb_key_hint designing[] = {
        {"[  ]", "a bar back, or on"},
        {"PgUp  PgDn", "a section back, or on"},
        {"Home", "the start"},
        {"T", "the timeline; click it to seek"},
        {"L", "loop this region or section"},
        {"C", "click on beats, on spawns, or not"},
        {"E", "hear the analysis EQ"},
        {"N", "the next look"},
        {"F  V", "frame rate, vsync"},
        {"F1", "this page"},
        {0},
    };
    wb_draw_help_panel(canvas,
                       "Save the recipe, script, MIDI or audio file, and the level reloads where you are.");
    wb_draw_help_list(canvas, WB_SECOND_HELP_LIST, "DESIGNING", designing, accent);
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
    static const wb_key_hint hints[] = {{"Esc", "keep it as it is"}, {0}};
    const wb_text_style heading = {.size = 48, .colour = wb_white(1), .bold = true};
    const wb_text_style advice = {.size = 26, .colour = wb_white(0.7)};
    const wb_text_style status = {.size = 28, .colour = wb_white(0.9)};
    wb_draw_box(canvas, (wb_rectangle){400, 270, 1120, 500}, WB_PANEL_RADIUS, wb_black(0.88));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 372, centred(heading), "Tap Space on each click");
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 426, centred(advice),
                 "Go by your ears. This measures how late your speakers or headphones are.");
    draw_tap_scale(canvas, overlay, accent);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 706, centred(status),
                 "%d of %d taps   ·   the delay is now %.0f ms", overlay->tap_count, WB_CALIBRATION_TAPS,
                 overlay->latency * 1e3);
    wb_draw_hints(canvas, 850, hints);
}

static void draw_game_screen(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay,
                             wb_colour accent) {
    if (overlay->screen == WB_SCREEN_TITLE) {
        draw_title(canvas, game->content, accent);
        draw_difficulties(canvas, wb_level_about(game->content->level)->difficulty, accent);
        game->kind->draw_title(canvas, game, overlay);
    } else if (overlay->screen == WB_SCREEN_RESULTS) {
        draw_results(canvas, game, accent);
    } else if (overlay->screen == WB_SCREEN_HELP) {
        draw_game_help(canvas, accent);
        game->kind->draw_help(canvas, game, overlay);
    }
}

static void draw_show_screen(wb_canvas *canvas, const wb_content *content, wb_screen screen,
                             wb_colour accent) {
    static const wb_key_hint title_hints[] = {{"Enter", "watch"}, {"K", "calibrate"}, {"F1", "keys"}, {0}};
    if (screen == WB_SCREEN_TITLE) {
        draw_title(canvas, content, accent);
        wb_draw_hints(canvas, wb_title_hints_y(canvas), title_hints);
    } else if (screen == WB_SCREEN_RESULTS) {
        draw_credits(canvas, content);
    } else if (screen == WB_SCREEN_HELP) {
        draw_show_help(canvas, accent);
    }
}

void wb_draw_screen(wb_canvas *canvas, const wb_playthrough *game, wb_view view, const wb_overlay *overlay) {
    wb_colour accent = wb_hud_accent(game);
    wb_rectangle usual_frame = wb_canvas_frame(canvas);
    if (overlay->screen != WB_SCREEN_HELP) /* which fits itself to the window */
        wb_canvas_set_frame(canvas, wb_frame_holding(usual_frame, MENU_WIDTH, 0));

    if (overlay->screen == WB_SCREEN_PAUSE)
        draw_pause(canvas, game, accent);
    else if (overlay->screen == WB_SCREEN_CALIBRATE)
        draw_calibration(canvas, overlay, accent);
    else if (view == WB_VIEW_SHOW)
        draw_show_screen(canvas, game->content, overlay->screen, accent);
    else
        draw_game_screen(canvas, game, overlay, accent);
    wb_canvas_set_frame(canvas, usual_frame);
}
