/* The score and the notices, and the choice of which other parts to show. */
#include "viewer/hud/hud.h"

#include <assert.h>

#include "base/numbers.h"
#include "viewer/hud/screens.h"
#include "viewer/hud/spectrum_view.h"
#include "viewer/hud/timeline.h"

/* A popup shows the points of a recent event, and fades over the second half of its life. */
#define POPUP_SECONDS 0.7
#define POPUP_OPACITY 0.9
enum { MOST_POPUPS = 4 };

#define SHORTEST_CUE_SECONDS 2.0 /* long enough to read its name */

static void draw_popup(wb_canvas *canvas, const wb_world_event *event, int row, double remaining) {
    static const char *const labels[WB_WORLD_EVENT_KINDS] = {
        [WB_WORLD_EVENT_COLLECT] = "",
        [WB_WORLD_EVENT_CLOSE_CALL] = "CLOSE CALL  ",
        [WB_WORLD_EVENT_DESTROY] = "DESTROYED  ",
    };
    assert(labels[event->kind]); /* only these earn points */
    double opacity = fmin(2 * remaining, POPUP_OPACITY);
    wb_text_style style = {.size = 24, .align = WB_ALIGN_RIGHT, .bold = true, .spacing = 0.04};
    style.colour = event->kind == WB_WORLD_EVENT_COLLECT ? wb_white(opacity) : wb_gold(opacity);
    wb_draw_text(canvas, WB_HUD_RIGHT, 214 + 32 * row, style, "%s+%d", labels[event->kind], event->points);
}

/* The newest is at the top. */
static void draw_popups(wb_canvas *canvas, const wb_playthrough *game) {
    int rows = 0;
    for (size_t back = 1; back <= wb_playthrough_kept_bursts(game) && rows < MOST_POPUPS; back++) {
        const wb_burst *burst = &game->bursts[(game->burst_count - back) % WB_MOST_BURSTS];
        double remaining = 1 - fmax(wb_playthrough_clock(game) - burst->clock, 0) / POPUP_SECONDS;
        if (remaining <= 0)
            break;
        if (burst->event.points != 0) {
            draw_popup(canvas, &burst->event, rows, remaining);
            rows++;
        }
    }
}

static void draw_level_details(wb_canvas *canvas, const wb_playthrough *game, bool interactive,
                               wb_colour accent) {
    const wb_level *level = game->content->level;
    const wb_level_info *info = wb_level_about(level);
    const wb_text_style title = {.size = 36, .colour = wb_white(1), .bold = true, .max_width = 760};
    const wb_text_style difficulty = {.size = 22, .colour = accent, .bold = true, .spacing = 0.08};
    const wb_text_style tempo = {.size = 22, .colour = wb_white(0.7), .spacing = 0.06};
    const wb_text_style pilot = {.size = 22, .colour = wb_gold(1), .bold = true, .spacing = 0.08};
    const double y = 124;
    const double gap = 22;

    wb_draw_text(canvas, WB_HUD_LEFT, 88, title, "%s", info->title);
    double width = wb_draw_text(canvas, WB_HUD_LEFT, y, difficulty, "%s", info->difficulty);
    if (info->bpm > 0)
        width +=
            gap + wb_draw_text(canvas, WB_HUD_LEFT + gap + width, y, tempo, "%g BPM", wb_shown_bpm(level));
    if (interactive && (game->autopilot || game->playback))
        wb_draw_text(canvas, WB_HUD_LEFT + gap + width, y, pilot, "%s",
                     game->playback ? "replay" : "autopilot");
}

static void draw_score(wb_canvas *canvas, const wb_world *world, wb_colour accent) {
    const wb_text_style score = {
        .size = 64, .colour = wb_white(1), .align = WB_ALIGN_RIGHT, .bold = true, .spacing = 0.02};
    char text[WB_SCORE_TEXT_SIZE];
    wb_format_score(world->scoreboard.score, text);
    wb_draw_text(canvas, WB_HUD_RIGHT, 104, score, "%s", text);

    int multiplier = wb_world_multiplier(world);
    bool is_top = multiplier == WB_TOP_MULTIPLIER;
    wb_text_style multiplier_style = {.size = 40, .align = WB_ALIGN_RIGHT, .bold = true};
    multiplier_style.colour = is_top ? wb_gold(1) : accent;
    wb_draw_text(canvas, WB_HUD_RIGHT, 160, multiplier_style, "×%d", multiplier);

    /* The combo's progress toward the next multiplier. */
    for (int pip = 0; pip < WB_COMBO_PER_TIER; pip++) {
        bool is_lit = is_top || pip < world->scoreboard.combo % WB_COMBO_PER_TIER;
        wb_draw_box(canvas, (wb_rectangle){1610 + 23 * pip, 143, 18, 8}, 3, is_lit ? accent : wb_white(0.18));
    }
}

/* By binary search. */
static size_t count_cues_before(const wb_level *level, double time) {
    size_t low = 0;
    size_t high = wb_level_about(level)->cue_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (wb_level_cue(level, middle)->time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void draw_latest_cue(wb_canvas *canvas, const wb_playthrough *game) {
    const wb_level *level = game->content->level;
    size_t past_cues = count_cues_before(level, game->time);
    if (past_cues == 0)
        return;
    const wb_cue *cue = wb_level_cue(level, past_cues - 1);
    const wb_text_style style = {.size = 34,
                                 .colour = wb_gold(1),
                                 .align = WB_ALIGN_CENTRE,
                                 .bold = true,
                                 .spacing = 0.12,
                                 .max_width = 900};
    if (game->time < cue->time + fmax(cue->duration, SHORTEST_CUE_SECONDS))
        wb_draw_text(canvas, WB_CANVAS_CENTRE, 200, style, "%s", cue->name);
}

static void draw_game_status(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay) {
    wb_colour accent = wb_hud_accent(game);
    wb_shade_top(canvas);
    draw_level_details(canvas, game, overlay->interactive, accent);
    draw_score(canvas, &game->world, accent);
    draw_popups(canvas, game);
    draw_latest_cue(canvas, game);
}

static void draw_progress_bar(wb_canvas *canvas, const wb_playthrough *game) {
    wb_rectangle bar = {WB_HUD_LEFT, 1046, WB_HUD_RIGHT - WB_HUD_LEFT, 4};
    wb_draw_box(canvas, bar, 2, wb_white(0.14));
    bar.width *= wb_share_of_level(game->content->level, game->time);
    wb_draw_box(canvas, bar, 2, wb_white(0.8));
}

static void draw_problem(wb_canvas *canvas, const char *problem) {
    const wb_colour dark_red = {0.22F, 0.03F, 0.05F, 0.94F};
    const wb_colour pale_red = {1, 0.6F, 0.55F, 1};
    const wb_text_style heading = {.size = 26, .colour = pale_red, .bold = true};
    const wb_text_style body = {.size = 26, .colour = wb_white(1), .max_width = 1140};
    double height = 104 + 35 * wb_count_lines(canvas, body, problem);
    wb_draw_box(canvas, (wb_rectangle){360, 250, 1200, height}, 12, dark_red);
    wb_draw_text(canvas, 390, 298, heading,
                 "That could not be loaded, so the last good level is still playing");
    wb_draw_paragraph(canvas, 390, 348, body, problem);
}

static void draw_notice(wb_canvas *canvas, const char *notice) {
    const wb_text_style style = {
        .size = 26, .colour = wb_white(1), .align = WB_ALIGN_CENTRE, .max_width = 1500};
    double width = wb_text_width(canvas, style, notice) + 56;
    wb_draw_box(canvas, (wb_rectangle){WB_CANVAS_CENTRE - width / 2, 22, width, 52}, 26, wb_black(0.82));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 57, style, "%s", notice);
}

void wb_draw_hud(wb_canvas *canvas, const wb_playthrough *game, wb_view view, const wb_overlay *overlay) {
    if (view == WB_VIEW_SPECTRUM)
        wb_draw_spectrum_view(canvas, game, overlay);
    else if (wb_is_game_screen(overlay->screen))
        draw_game_status(canvas, game, overlay);

    if (wb_shows_timeline(overlay, view))
        wb_draw_timeline(canvas, game, overlay);
    else if (overlay->screen == WB_SCREEN_PLAY)
        draw_progress_bar(canvas, game);

    /* A musician pauses in order to look, so nothing covers the spectrum. */
    if (view != WB_VIEW_SPECTRUM)
        wb_draw_screen(canvas, game, overlay);

    if (overlay->problem)
        draw_problem(canvas, overlay->problem);
    if (overlay->notice)
        draw_notice(canvas, overlay->notice);
    if (overlay->fps > 0) {
        const wb_text_style style = {.size = 22, .colour = wb_white(0.8)};
        wb_draw_text(canvas, WB_HUD_LEFT, 36, style, "%.0f fps", overlay->fps);
    }
}
