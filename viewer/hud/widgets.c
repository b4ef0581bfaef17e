#include "viewer/hud/widgets.h"

#include <stdarg.h>
#include <stdio.h>

void wb_draw_hints(wb_canvas *canvas, double y, const wb_key_hint *hints) {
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
    wb_draw_box(canvas, (wb_rectangle){x - 8, y - 34, total_width - gap + 24, 53}, 12, wb_black(0.6));
    for (size_t i = 0; hints[i].key; i++) {
        double cap_width = wb_draw_text(canvas, x + padding, y, key_style, "%s", hints[i].key) + 2 * padding;
        wb_draw_box(canvas, (wb_rectangle){x, y - 26, cap_width, 37}, 7, wb_white(0.16));
        double action_width =
            wb_draw_text(canvas, x + cap_width + padding, y, action_style, "%s", hints[i].action);
        x += cap_width + padding + gap + action_width;
    }
}

void wb_draw_result_row(wb_canvas *canvas, wb_point place, double width, const char *name, const char *format,
                        ...) {
    const wb_text_style name_style = {.size = 28, .colour = wb_white(0.7), .max_width = 0.7 * width};
    const wb_text_style value_style = {
        .size = 28, .colour = wb_white(1), .align = WB_ALIGN_RIGHT, .bold = true};
    char value[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);

    double baseline = place.y + 38;
    wb_draw_box(canvas, (wb_rectangle){place.x, place.y, width, 1}, 0, wb_white(0.14));
    wb_draw_text(canvas, place.x, baseline, name_style, "%s", name);
    wb_draw_text(canvas, place.x + width, baseline, value_style, "%s", value);
}

void wb_draw_final_score(wb_canvas *canvas, int64_t score) {
    const wb_text_style style = {.size = 112, .colour = wb_white(1), .bold = true, .spacing = 0.02};
    char text[WB_SCORE_TEXT_SIZE];
    wb_format_score(score, text);
    wb_draw_text(canvas, WB_RESULTS_LEFT, 460, style, "%s", text);
}
