#include "viewer/hud/strip.h"

#include "base/numbers.h"

enum { COLUMNS = 300, MOST_REGIONS = 200 };

static wb_rectangle span(const wb_level *level, double start, double end, double y, double height) {
    wb_rectangle area = WB_STRIP_AREA;
    double duration = fmax(wb_level_about(level)->duration, 1e-3), left = wb_clamp(start / duration, 0, 1),
           right = wb_clamp(end / duration, 0, 1);
    return (wb_rectangle){area.x + area.width * left, area.y + y, area.width * (right - left), height};
}

void wb_draw_strip(wb_canvas *canvas, const wb_game *game, const wb_overlay *overlay) {
    const wb_level *level = game->stage->level;
    wb_rectangle area = WB_STRIP_AREA;
    double step = wb_level_about(level)->duration / COLUMNS, time = fmax(game->time, 0);
    wb_box(canvas, (wb_rectangle){area.x - 10, area.y - 8, area.width + 20, area.height + 30}, 8,
           wb_ink(0.72));
    for (int column = 0; column < COLUMNS; column++) {
        double middle = (column + 0.5) * step,
               height = 2 + (area.height - 2) * wb_level_envelope(level, WB_ENVELOPE_INTENSITY, middle);
        const wb_level_section *section = wb_level_section_at(level, middle);
        wb_box(canvas, span(level, column * step, (column + 0.7) * step, area.height - height, height), 0,
               wb_shown(wb_label_colour(section ? section->label : "A", false), middle < time ? 0.95 : 0.5));
    }
    const wb_level_section *section;
    for (size_t i = 0; i < COLUMNS && (section = wb_level_section_number(level, i)); i++) {
        wb_rectangle box = span(level, section->start, section->end, 0, area.height);
        if (box.width > 24)
            wb_text(canvas, box.x + 2, area.y + area.height + 17,
                    (wb_type){17, wb_white(0.75), 0, true, 0, 0}, "%s", section->label);
    }
    const wb_level_region *region;
    for (size_t i = 0; i < MOST_REGIONS && (region = wb_level_region_number(level, i)); i++)
        wb_box(canvas, span(level, region->start, region->end - step / 3, -6, 3), 1,
               wb_scaled(WB_GOLD, 1, 0.7));
    wb_box(canvas, span(level, overlay->loop.low, overlay->loop.high, -2, area.height + 4), 3,
           wb_scaled(WB_GOLD, 1, 0.28));
    wb_box(canvas, (wb_rectangle){span(level, time, time, 0, 0).x - 1.5, area.y - 6, 3, area.height + 10}, 1,
           wb_white(1));
}
