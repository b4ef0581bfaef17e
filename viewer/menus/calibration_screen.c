#include "viewer/menus/calibration_screen.h"

#include "base/numbers.h"
#include "viewer/menus/buttons.h"

#define TAP_SCALE_SECONDS 0.3 /* the scale runs this far each way */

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

void wb_draw_calibration(const wb_menu_picture *picture) {
    static const wb_key_hint for_keyboard[] = {{"Esc", "keep it as it is"}, {0}};
    static const wb_key_hint for_gamepad[] = {{"B", "keep it as it is"}, {0}};
    wb_canvas *canvas = picture->canvas;
    const wb_overlay *overlay = picture->overlay;
    const wb_text_style heading = {.size = 48, .colour = wb_white(1), .bold = true};
    const wb_text_style advice = {.size = 26, .colour = wb_white(0.7)};
    const wb_text_style status = {.size = 28, .colour = wb_white(0.9)};
    wb_draw_box(canvas, (wb_rectangle){400, 270, 1120, 500}, WB_PANEL_RADIUS, wb_black(0.88));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 372, wb_centred(heading), "Tap %s on each click",
                 overlay->uses_gamepad ? "A" : "Space");
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 426, wb_centred(advice),
                 "Go by your ears. This measures how late your speakers or headphones are.");
    draw_tap_scale(canvas, overlay, picture->accent);
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 706, wb_centred(status),
                 "%d of %d taps   ·   the delay is now %.0f ms", overlay->tap_count, WB_CALIBRATION_TAPS,
                 overlay->latency * 1e3);
    wb_draw_menu_hints(picture, 850, for_keyboard, for_gamepad);
}
