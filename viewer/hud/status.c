#include "viewer/hud/status.h"

#define SHORTEST_CUE_SECONDS 2.0 /* long enough to read its name */

static void draw_level_details(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay) {
    wb_rectangle frame = wb_canvas_frame(canvas);
    wb_colour accent = wb_hud_accent(game);
    const wb_level *level = game->content->level;
    const wb_level_info *info = wb_level_about(level);
    const wb_text_style title = {
        .size = 36, .colour = wb_white(1), .bold = true, .max_width = fmin(760, frame.width / 2)};
    const wb_text_style difficulty = {.size = 22, .colour = accent, .bold = true, .spacing = 0.08};
    const wb_text_style tempo = {.size = 22, .colour = wb_white(0.7), .spacing = 0.06};
    const wb_text_style pilot = {.size = 22, .colour = wb_gold(1), .bold = true, .spacing = 0.08};
    const double left = frame.x + WB_HUD_MARGIN;
    const double y = frame.y + 124;
    const double gap = 22;

    wb_draw_text(canvas, left, frame.y + 88, title, "%s", game->content->title);
    double width = wb_draw_text(canvas, left, y, difficulty, "%s", info->difficulty);
    if (info->bpm > 0)
        width += gap + wb_draw_text(canvas, left + gap + width, y, tempo, "%g BPM", wb_shown_bpm(level));
    if (overlay->interactive && !wb_playthrough_is_live(game))
        wb_draw_text(canvas, left + gap + width, y, pilot, "%s", game->has_playback ? "replay" : "autopilot");
    else if (overlay->is_practising)
        wb_draw_text(canvas, left + gap + width, y, pilot, "practice");
}

/* A run that began part of the way through has no lead to tell. */
static void draw_lead_over_ghost(wb_canvas *canvas, const wb_playthrough *game) {
    if (!game->ghost || game->started_at > 0)
        return;
    int64_t lead = game->kind->standing(game).score - game->kind->standing(game->ghost).score;
    const wb_text_style style = {
        .size = 22, .colour = lead > 0 ? wb_gold(1) : wb_white(0.9), .bold = lead > 0};
    wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
    char points[WB_SCORE_TEXT_SIZE];
    wb_format_score(llabs(lead), points);
    if (lead == 0)
        wb_draw_text(canvas, inside.x, inside.y + 154, style, "level with your best");
    else
        wb_draw_text(canvas, inside.x, inside.y + 154, style, "%s %s your best", points,
                     lead > 0 ? "ahead of" : "behind");
}

static void draw_progress_bar(wb_canvas *canvas, const wb_playthrough *game) {
    wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
    wb_rectangle bar = {inside.x, wb_bottom_of(inside) - 34, inside.width, 4};
    wb_draw_box(canvas, bar, 2, wb_white(0.14));
    bar.width *= wb_share_of_level(game->content->level, game->time);
    wb_draw_box(canvas, bar, 2, wb_white(0.8));
}

void wb_draw_level_status(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay) {
    wb_shade_top(canvas);
    draw_level_details(canvas, game, overlay);
    draw_lead_over_ghost(canvas, game);
    if (overlay->screen == WB_SCREEN_PLAY && !overlay->showing_timeline)
        draw_progress_bar(canvas, game);
}

void wb_draw_running_score(wb_canvas *canvas, int64_t score) {
    wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
    const wb_text_style style = {
        .size = 64, .colour = wb_white(1), .align = WB_ALIGN_RIGHT, .bold = true, .spacing = 0.02};
    char text[WB_SCORE_TEXT_SIZE];
    wb_format_score(score, text);
    wb_draw_text(canvas, wb_right_of(inside), inside.y + 104, style, "%s", text);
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

void wb_draw_latest_cue(wb_canvas *canvas, const wb_playthrough *game, wb_point place, wb_text_align align,
                        double max_width) {
    const wb_level *level = game->content->level;
    size_t past_cues = count_cues_before(level, game->time);
    if (past_cues == 0)
        return;
    const wb_cue *cue = wb_level_cue(level, past_cues - 1);
    const wb_text_style style = {.size = 34,
                                 .colour = wb_gold(1),
                                 .align = align,
                                 .bold = true,
                                 .spacing = 0.12,
                                 .max_width = fmin(max_width, 900)};
    if (game->time < cue->time + fmax(cue->duration, SHORTEST_CUE_SECONDS))
        wb_draw_text(canvas, place.x, place.y, style, "%s", cue->name);
}
