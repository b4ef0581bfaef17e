#include "viewer/menus/results.h"

#include "viewer/hud/timeline.h"
#include "viewer/menus/buttons.h"

/* The games lay out their figures for a panel in the middle, and it is drawn this much higher. */
#define PANEL_RISE 140.0
#define RESULTS_RIGHT 1450.0

static const wb_rectangle figures_panel = {400, 170, 1120, 690};
static const wb_rectangle review_panel = {400, 732, 1120, 160};
static const wb_rectangle strip = {WB_RESULTS_LEFT, 756, RESULTS_RIGHT - WB_RESULTS_LEFT, 66};

static void draw_heading(const wb_menu_picture *picture) {
    const wb_playthrough *game = picture->game;
    const wb_run_results *results = &picture->menus->results;
    bool was_assisted = game->used_autopilot && game->kind->replay_json;
    const wb_text_style verdict = {
        .size = 34,
        .colour = results->is_new_best ? wb_gold(1) : wb_white(0.85),
        .align = WB_ALIGN_RIGHT,
        .bold = true,
    };
    const wb_text_style remark = {
        .size = 22, .colour = wb_white(0.7), .align = WB_ALIGN_RIGHT, .max_width = 480};
    double verdict_width = wb_draw_text(picture->canvas, RESULTS_RIGHT, 262, verdict, "%s", results->verdict);
    wb_draw_text(picture->canvas, RESULTS_RIGHT, 304, remark, "%s", results->remark);

    const wb_text_style title = {
        .size = 46, .colour = wb_white(1), .bold = true, .max_width = 940 - verdict_width};
    const wb_text_style details = {.size = 24, .colour = picture->accent, .bold = true, .max_width = 490};
    const char *recipe = game->content->recipe;
    int recipe_length = (int)strcspn(recipe, game->content->is_stock ? "@" : "");
    wb_draw_text(picture->canvas, WB_RESULTS_LEFT, 262, title, "%s", game->content->title);
    wb_draw_text(picture->canvas, WB_RESULTS_LEFT, 304, details, "%.*s  ·  %s%s", recipe_length, recipe,
                 wb_level_about(game->content->level)->difficulty, was_assisted ? "  ·  autopilot" : "");
}

static void draw_figures(const wb_menu_picture *picture) {
    wb_rectangle frame = wb_canvas_frame(picture->canvas);
    wb_rectangle lowered = frame;
    lowered.y += PANEL_RISE;
    wb_canvas_set_frame(picture->canvas, lowered);
    wb_draw_box(picture->canvas, figures_panel, WB_PANEL_RADIUS, wb_black(0.85));
    draw_heading(picture);
    picture->game->kind->draw_results(picture->canvas, picture->game, picture->options);
    wb_canvas_set_frame(picture->canvas, frame);
}

static double strip_x(const wb_level *level, double time) {
    return strip.x + strip.width * wb_share_of_level(level, time);
}

/* The two kinds differ in height as well as in colour. */
static void draw_mistake(wb_canvas *canvas, const wb_level *level, const wb_mistake *mistake) {
    const wb_colour red = {1, 0.42F, 0.25F, 1};
    double x = strip_x(level, mistake->time);
    if (mistake->kind == WB_SERIOUS_MISTAKE)
        wb_draw_box(canvas, (wb_rectangle){x - 2, strip.y, 4, strip.height - 16}, 2, red);
    else
        wb_draw_box(canvas, (wb_rectangle){x - 1, wb_bottom_of(strip) - 12, 2, 12}, 0, wb_white(0.8));
}

static void draw_passages(const wb_menu_picture *picture) {
    const wb_review *review = &picture->menus->results.review;
    const wb_level *level = picture->game->content->level;
    for (int i = 0; i < review->passage_count; i++) {
        double left = strip_x(level, review->passages[i].span.low);
        double width = fmax(strip_x(level, review->passages[i].span.high) - left - 2, 8);
        wb_rectangle box = {left, strip.y - 6, width, strip.height + 18};
        bool is_chosen = i == review->chosen;
        wb_draw_box(picture->canvas, box, 4, is_chosen ? wb_gold(0.3) : wb_white(0.08));
        wb_draw_box(picture->canvas, (wb_rectangle){box.x, wb_bottom_of(box) - 5, box.width, 5}, 2,
                    is_chosen ? wb_gold(1) : wb_white(0.4));
        wb_add_spot(picture->canvas, box, 0, i);
    }
}

static void draw_caption(const wb_menu_picture *picture) {
    const wb_review *review = &picture->menus->results.review;
    const wb_text_style style = {.size = 24, .colour = wb_white(0.9), .align = WB_ALIGN_CENTRE};
    const double y = wb_bottom_of(review_panel) - 22;
    if (review->passage_count == 0) {
        wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, y, style, "No mistakes");
        return;
    }
    const wb_weak_passage *passage = &review->passages[review->chosen];
    char *mistakes = wb_describe_mistakes(picture->game->kind, passage->counts);
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, y, style, "Passage %d of %d, from %s to %s:  %s",
                 review->chosen + 1, review->passage_count, wb_format_clock(passage->span.low).text,
                 wb_format_clock(passage->span.high).text, mistakes);
    free(mistakes);
}

static void draw_review(const wb_menu_picture *picture) {
    const wb_level *level = picture->game->content->level;
    wb_draw_box(picture->canvas, review_panel, WB_PANEL_RADIUS, wb_black(0.85));
    if (picture->menus->focus.row == 0)
        wb_draw_box(picture->canvas, review_panel, WB_PANEL_RADIUS, wb_white(0.13));
    wb_draw_intensity(picture->canvas, strip, level, 0);
    draw_passages(picture);
    WB_EACH (mistake, &picture->menus->results.review.mistakes)
        draw_mistake(picture->canvas, level, mistake);
    draw_caption(picture);
}

static void draw_footer(const wb_menu_picture *picture, double y) {
    const wb_menus *menus = picture->menus;
    const wb_text_style style = {
        .size = 26, .colour = wb_gold(1), .align = WB_ALIGN_CENTRE, .max_width = 1100};
    if (menus->results.countdown > 0 && menus->next_title) {
        wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, y, style,
                     "In %.0f s, unless you press something:  %s", ceil(menus->results.countdown),
                     menus->next_title);
        return;
    }
    if (menus->results.problem[0] != '\0') {
        const wb_text_style problem = {
            .size = 22, .colour = wb_pale_red(1), .align = WB_ALIGN_CENTRE, .max_width = 1200};
        wb_draw_paragraph(picture->canvas, WB_CANVAS_CENTRE, y - 16, problem, menus->results.problem);
        return;
    }
    bool is_on_strip = menus->focus.row == 0;
    bool uses_gamepad = picture->overlay->uses_gamepad;
    const wb_key_hint hints[] = {
        {uses_gamepad ? "A" : "Enter", is_on_strip ? "practise it" : "do it"},
        {"← →", "choose"},
        {uses_gamepad ? "B" : "Esc", "title"},
        {menus->results.review.passage_count > 1 && !is_on_strip ? "↑" : NULL, "another passage"},
        {0},
    };
    wb_draw_hints(picture->canvas, y, hints);
}

void wb_draw_results(const wb_menu_picture *picture) {
    draw_figures(picture);
    if (picture->game->kind->list_mistakes)
        draw_review(picture);
    wb_draw_buttons(picture, 914);
    draw_footer(picture, 1026);
}
