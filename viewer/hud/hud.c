/* The notices, and the choice of which other parts to show. */
#include "viewer/hud/hud.h"

#include "viewer/hud/screens.h"
#include "viewer/hud/spectrum_view.h"
#include "viewer/hud/timeline.h"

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

void wb_draw_hud(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                 const wb_overlay *overlay) {
    wb_view view = options->view;
    if (view == WB_VIEW_SPECTRUM)
        wb_draw_spectrum_view(canvas, game, overlay);
    else if (wb_is_game_screen(overlay->screen))
        game->kind->draw_status(canvas, game, options, overlay);

    if (wb_shows_timeline(overlay, view))
        wb_draw_timeline(canvas, game, overlay);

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
