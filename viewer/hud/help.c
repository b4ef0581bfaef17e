#include "viewer/hud/help.h"

#include <assert.h>

#define ROW_PITCH 57.0

typedef struct {
    wb_rectangle panel;
    wb_point headings[2]; /* of the lists */
} help_layout;

static const help_layout wide_layout = {{200, 140, 1520, 800}, {{270, 226}, {1000, 226}}};
static const help_layout tall_layout = {{470, -200, 980, 1480}, {{540, -114}, {540, 566}}};

static const help_layout *layout_for(wb_rectangle frame) {
    return frame.height > frame.width ? &tall_layout : &wide_layout;
}

void wb_draw_help_panel(wb_canvas *canvas, const char *footnote) {
    const double border = 40;
    wb_rectangle frame = wb_canvas_frame(canvas);
    wb_rectangle panel = layout_for(frame)->panel;
    const wb_text_style style = {
        .size = 24, .colour = wb_white(0.6), .align = WB_ALIGN_CENTRE, .max_width = panel.width - border};
    wb_canvas_set_frame(canvas, wb_frame_holding(frame, panel.width + 2 * border, panel.height + 2 * border));
    wb_draw_box(canvas, panel, WB_PANEL_RADIUS, wb_black(0.88));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, wb_bottom_of(panel) - 52, style, "%s", footnote);
}

void wb_draw_help_list(wb_canvas *canvas, wb_help_list list, const char *heading, const wb_key_hint *hints,
                       wb_colour accent) {
    const wb_text_style heading_style = {.size = 28, .colour = accent, .bold = true, .spacing = 0.14};
    const wb_text_style key_style = {.size = 26, .colour = wb_white(1), .bold = true};
    const wb_text_style action_style = {.size = 26, .colour = wb_white(0.72)};
    wb_point place = layout_for(wb_canvas_frame(canvas))->headings[list];
    wb_draw_text(canvas, place.x, place.y, heading_style, "%s", heading);
    for (size_t i = 0; hints[i].key; i++) {
        assert(i < WB_MOST_HELP_KEYS);
        place.y += ROW_PITCH;
        wb_draw_text(canvas, place.x, place.y, key_style, "%s", hints[i].key);
        wb_draw_text(canvas, place.x + 200, place.y, action_style, "%s", hints[i].action);
    }
}
