/* The notices, and the choice of which other parts to show over a game. */
#include "viewer/hud/hud.h"

#include "viewer/hud/caption.h"
#include "viewer/hud/spectrum_view.h"
#include "viewer/hud/timeline.h"

/* In a narrower frame a notice would cover the title or the score, so it goes under them. */
#define NARROWEST_FRAME_FOR_TOP_NOTICE 1600.0

static void draw_problem(wb_canvas *canvas, const char *problem) {
    const wb_colour dark_red = {0.22F, 0.03F, 0.05F, 0.94F};
    const double padding = 30;
    wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
    wb_rectangle box = {.y = inside.y + 250, .width = fmin(inside.width, 1200)};
    const wb_text_style heading = {.size = 26, .colour = wb_pale_red(1), .bold = true};
    const wb_text_style body = {.size = 26, .colour = wb_white(1), .max_width = box.width - 2 * padding};
    box.x = WB_CANVAS_CENTRE - box.width / 2;
    box.height = 104 + 35 * wb_count_lines(canvas, body, problem);
    wb_draw_box(canvas, box, 12, dark_red);
    wb_draw_text(canvas, box.x + padding, box.y + 48, heading,
                 "That could not be loaded, so the last good version is still playing");
    wb_draw_paragraph(canvas, box.x + padding, box.y + 98, body, problem);
}

/* The library has its search at the top, so there a notice covers the hints at the bottom. */
static double notice_top(wb_rectangle frame, wb_screen screen, double height) {
    if (screen == WB_SCREEN_LIBRARY)
        return wb_bottom_of(frame) - 20 - height;
    return frame.y + (frame.width < NARROWEST_FRAME_FOR_TOP_NOTICE ? 184 : 22);
}

static void draw_notice(wb_canvas *canvas, const wb_overlay *overlay) {
    const double padding = 28;
    wb_rectangle frame = wb_canvas_frame(canvas);
    wb_text_style style = {.size = 26, .colour = wb_white(1), .align = WB_ALIGN_CENTRE};
    style.max_width = fmin(wb_within_margins(frame).width - 2 * padding, 1500);
    double width = wb_text_width(canvas, style, overlay->notice) + 2 * padding;
    double height = 19 + 35 * wb_count_lines(canvas, style, overlay->notice);
    bool covers_hints = overlay->screen == WB_SCREEN_LIBRARY;
    if (covers_hints)
        width = fmax(width, fmin(1100, style.max_width));
    wb_rectangle box = {WB_CANVAS_CENTRE - width / 2, notice_top(frame, overlay->screen, height), width,
                        height};
    wb_draw_box(canvas, box, 26, wb_black(covers_hints ? 1 : 0.88));
    wb_draw_paragraph(canvas, WB_CANVAS_CENTRE, box.y + 36, style, overlay->notice);
}

void wb_draw_notices(wb_canvas *canvas, const wb_overlay *overlay) {
    if (overlay->problem)
        draw_problem(canvas, overlay->problem);
    if (overlay->notice)
        draw_notice(canvas, overlay);
    if (overlay->fps > 0) {
        const wb_text_style style = {.size = 22, .colour = wb_white(0.8)};
        wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
        wb_draw_text(canvas, inside.x, inside.y + 36, style, "%.0f fps", overlay->fps);
    }
}

void wb_draw_hud(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                 const wb_overlay *overlay) {
    wb_view view = options->view;
    if (view == WB_VIEW_SPECTRUM) {
        wb_spectrum_layout layout = wb_lay_out_spectrum(options->width, options->height);
        wb_draw_spectrum_view(canvas, &layout, game, overlay);
    } else if (view == WB_VIEW_SHOW && wb_is_game_screen(overlay->screen)) {
        double opacity = wb_caption_opacity(options->caption, wb_playthrough_clock(game) - overlay->start);
        wb_draw_caption(canvas, game->content->title, game->content->artist, opacity);
    } else if (wb_is_game_screen(overlay->screen)) {
        game->kind->draw_status(canvas, game, options, overlay);
    }

    if (wb_shows_timeline(overlay, view))
        wb_draw_timeline(canvas, game, overlay);
}
