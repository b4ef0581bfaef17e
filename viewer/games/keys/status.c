#include "viewer/games/keys/status.h"

#include "base/numbers.h"
#include "viewer/games/keys/highway.h"
#include "viewer/games/keys/performance.h"
#include "viewer/hud/status.h"

/* A judgement stays this long, unless another comes. It drops into place at first, and fades at the end. */
#define JUDGEMENT_SECONDS 0.7
#define JUDGEMENT_DROP_SECONDS 0.07
#define ERROR_MARK_SECONDS 4.0 /* long enough to see a habit of being early or late */
#define ERROR_BAR_UNITS_PER_MILLISECOND 1.3

#define ACCURACY_WIDTH 180.0 /* which a cue's name must keep clear of */

enum { SMALLEST_SHOWN_COMBO = 4 };

static void draw_key_names(wb_canvas *canvas, const wb_highway *highway, const wb_overlay *overlay,
                           double line_y) {
    double y = (WB_RECEPTOR_NEAR_Y + WB_RECEPTOR_FAR_Y) / 2;
    double shrink = wb_highway_shrink(highway, y);
    const wb_text_style style = {.size = 30,
                                 .colour = wb_white(0.9),
                                 .align = WB_ALIGN_CENTRE,
                                 .bold = true,
                                 .max_width = highway->lane_width};
    for (int lane = 0; lane < highway->lanes; lane++)
        wb_draw_text(canvas, WB_CANVAS_CENTRE + wb_lane_x(highway, lane) / shrink, line_y - y / shrink + 11,
                     style, "%s", overlay->control_names[lane]);
}

/* A bar under each key that the ghost has down. */
static void draw_ghost_keys(wb_canvas *canvas, const wb_highway *highway, const wb_playthrough *ghost,
                            double line_y) {
    double shrink = wb_highway_shrink(highway, WB_RECEPTOR_NEAR_Y);
    double width = highway->lane_width / 2;
    for (int lane = 0; lane < highway->lanes; lane++) {
        wb_rectangle bar = {WB_CANVAS_CENTRE + wb_lane_x(highway, lane) / shrink - width / 2,
                            line_y - WB_RECEPTOR_NEAR_Y / shrink + 5, width, 7};
        wb_draw_box(canvas, bar, 3, wb_white(wb_performance_of(ghost)->is_lit[lane] ? 0.75 : 0.08));
    }
}

/* With a shadow, since bright notes pass under it. */
static void draw_over_notes(wb_canvas *canvas, double y, wb_text_style style, const char *text) {
    style.align = WB_ALIGN_CENTRE;
    style.bold = true;
    wb_text_style shadow = style;
    shadow.colour = wb_black(0.85 * style.colour.a);
    wb_draw_text(canvas, WB_CANVAS_CENTRE - 2, y - 2, shadow, "%s", text);
    wb_draw_text(canvas, WB_CANVAS_CENTRE + 2, y + 3, shadow, "%s", text);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, y, style, "%s", text);
}

/* Of a chord's verdicts it is the worst, which a better one must not hide. NULL if there is none. */
static const wb_verdict *shown_verdict(const wb_performance *performance) {
    const wb_verdict *newest = wb_recent_verdict(performance, 0);
    const wb_verdict *worst = newest;
    for (size_t back = 1; wb_recent_verdict(performance, back); back++) {
        const wb_verdict *verdict = wb_recent_verdict(performance, back);
        if (newest->time - verdict->time > wb_milliseconds(WB_SAME_MOMENT))
            break;
        if (verdict->judgement > worst->judgement)
            worst = verdict;
    }
    return worst;
}

static const char *word_for(const wb_verdict *verdict) {
    static const char *const words[WB_JUDGEMENTS] = {"PERFECT", "GREAT", "GOOD", "BAD", "MISS"};
    if (verdict->kind == WB_VERDICT_STRAY)
        return "STRAY";
    if (verdict->kind == WB_VERDICT_BREAK)
        return "BROKEN";
    return words[verdict->judgement];
}

static void draw_judgement(wb_canvas *canvas, const wb_playthrough *game, const wb_highway *highway,
                           double y) {
    const wb_verdict *verdict = shown_verdict(wb_performance_of(game));
    if (!verdict)
        return;
    double seconds = fmax(wb_seconds_since(game, verdict->time), 0);
    double opacity = wb_clamp(3 * (1 - seconds / JUDGEMENT_SECONDS), 0, 1);
    double lift = 8 * fmax(1 - seconds / JUDGEMENT_DROP_SECONDS, 0);
    wb_text_style style = {.size = 46, .spacing = 0.12};
    style.colour =
        wb_display_colour(wb_judgement_colour(verdict->judgement, highway->is_colour_blind), opacity);
    draw_over_notes(canvas, y - lift, style, word_for(verdict));
    if (verdict->judgement == WB_PERFECT || verdict->judgement == WB_MISS)
        return;

    const wb_colour early = {0.45F, 0.8F, 1, (float)opacity};
    const wb_colour late = {1, 0.55F, 0.35F, (float)opacity};
    bool is_early = verdict->error < 0;
    wb_text_style side = {.size = 28, .colour = is_early ? early : late, .spacing = 0.14};
    draw_over_notes(canvas, y + 40, side, is_early ? "EARLY" : "LATE");
}

static void draw_combo(wb_canvas *canvas, const wb_keys_score *score, double y) {
    if (score->combo < SMALLEST_SHOWN_COMBO)
        return;
    char text[WB_SCORE_TEXT_SIZE];
    wb_format_score(score->combo, text);
    draw_over_notes(canvas, y, (wb_text_style){.size = 76, .colour = wb_white(0.8)}, text);
}

/* The windows as bands about the middle, with a mark for each recent press. */
static void draw_error_bar(wb_canvas *canvas, const wb_playthrough *game, const wb_highway *highway,
                           double y) {
    for (int judgement = WB_BAD; judgement >= WB_PERFECT; judgement--) {
        double half = wb_press_windows[judgement] * ERROR_BAR_UNITS_PER_MILLISECOND;
        wb_colour colour =
            wb_scale_colour(wb_judgement_colour((wb_judgement)judgement, highway->is_colour_blind), 0.45, 1);
        wb_draw_box(canvas, (wb_rectangle){WB_CANVAS_CENTRE - half, y - 3, 2 * half, 6}, 3,
                    wb_display_colour(colour, 1));
    }
    double end = wb_press_windows[WB_BAD] * ERROR_BAR_UNITS_PER_MILLISECOND + 12;
    wb_text_style label = {.size = 18, .colour = wb_white(0.55), .align = WB_ALIGN_RIGHT};
    wb_draw_text(canvas, WB_CANVAS_CENTRE - end, y + 6, label, "early");
    label.align = WB_ALIGN_LEFT;
    wb_draw_text(canvas, WB_CANVAS_CENTRE + end, y + 6, label, "late");

    const wb_performance *performance = wb_performance_of(game);
    for (size_t back = 0; wb_recent_verdict(performance, back); back++) {
        const wb_verdict *verdict = wb_recent_verdict(performance, back);
        double left = 1 - fmax(wb_seconds_since(game, verdict->time), 0) / ERROR_MARK_SECONDS;
        if (left <= 0)
            break;
        if (verdict->kind != WB_VERDICT_PRESS || verdict->judgement == WB_MISS)
            continue;
        double x = WB_CANVAS_CENTRE + verdict->error * ERROR_BAR_UNITS_PER_MILLISECOND;
        wb_draw_box(canvas, (wb_rectangle){x - 1.5, y - 13, 3, 26}, 1, wb_white(0.85 * left * left));
    }
}

static void draw_accuracy(wb_canvas *canvas, const wb_playthrough *game, wb_rectangle inside) {
    const wb_keys_score *score = &wb_performance_of(game)->judge.score;
    wb_text_style style = {.size = 38, .colour = wb_white(0.85), .align = WB_ALIGN_RIGHT, .bold = true};
    double right = wb_right_of(inside);
    wb_draw_text(canvas, right, inside.y + 156, style, "%.2f%%", wb_keys_accuracy(score) / 100.0);
    style.colour = wb_hud_accent(game);
    wb_draw_text(canvas, right, inside.y + 204, style, "×%d", wb_keys_multiplier(score));
}

void wb_draw_keys_status(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                         const wb_overlay *overlay) {
    const wb_performance *performance = wb_performance_of(game);
    wb_highway highway = wb_lay_out_highway(performance->lanes.count, options);
    wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
    double line_y = inside.y + highway.line;

    wb_draw_level_status(canvas, game, overlay);
    wb_draw_latest_cue(canvas, game, (wb_point){inside.x, inside.y + 190}, WB_ALIGN_LEFT,
                       inside.width - ACCURACY_WIDTH);
    wb_draw_running_score(canvas, performance->judge.score.score);
    draw_accuracy(canvas, game, inside);
    draw_key_names(canvas, &highway, overlay, line_y);
    if (game->ghost)
        draw_ghost_keys(canvas, &highway, game->ghost, line_y);
    draw_error_bar(canvas, game, &highway, line_y + 122);
    if (wb_playthrough_is_leading_in(game)) {
        draw_over_notes(canvas, line_y - 270,
                        (wb_text_style){.size = 46, .colour = wb_white(0.9), .spacing = 0.12}, "READY");
    } else {
        draw_combo(canvas, &performance->judge.score, line_y - 335);
        draw_judgement(canvas, game, &highway, line_y - 270);
    }
}
