#include "viewer/hud/timeline.h"

#include "base/numbers.h"
#include "viewer/draw/palette.h"

#define COLUMN_PITCH 6.0
#define COLUMN_FILL 0.7 /* the share of its slot that a column covers */
#define LEAST_COLUMN_HEIGHT 2
#define NARROWEST_LABELLED_SECTION 24

enum {
    /* These bound the work of a frame, whatever the window and the level. */
    MOST_COLUMNS = 600,
    MOST_SECTIONS = 300,
    MOST_REGIONS = 200,
};

wb_rectangle wb_timeline_area(wb_rectangle frame) {
    wb_rectangle inside = wb_within_margins(frame);
    return (wb_rectangle){inside.x, wb_bottom_of(frame) - 68, inside.width, 44};
}

/* The box from one time to another. `y` is from the timeline's top. */
static wb_rectangle time_span(wb_rectangle area, const wb_level *level, double start, double end, double y,
                              double height) {
    double left = wb_share_of_level(level, start);
    double right = wb_share_of_level(level, end);
    return (wb_rectangle){area.x + area.width * left, area.y + y, area.width * (right - left), height};
}

static int count_columns(wb_rectangle area) {
    return (int)fmin(round(area.width / COLUMN_PITCH), MOST_COLUMNS);
}

static double column_seconds(wb_rectangle area, const wb_level *level) {
    return wb_level_about(level)->duration / count_columns(area);
}

/* Each column is as tall as the intensity, in its section's colour, and brighter once it has been played. */
void wb_draw_intensity(wb_canvas *canvas, wb_rectangle area, const wb_level *level, double time) {
    double full_height = area.height;
    double seconds = column_seconds(area, level);
    for (int column = 0; column < count_columns(area); column++) {
        double middle = (column + 0.5) * seconds;
        double intensity = wb_level_envelope(level, WB_ENVELOPE_INTENSITY, middle);
        double height = LEAST_COLUMN_HEIGHT + (full_height - LEAST_COLUMN_HEIGHT) * intensity;
        wb_rectangle box = time_span(area, level, column * seconds, (column + COLUMN_FILL) * seconds,
                                     full_height - height, height);
        wb_palette palette = wb_section_palette(wb_level_section_at(level, middle));
        wb_draw_box(canvas, box, 0, wb_display_colour(palette.tint, middle < time ? 0.95 : 0.5));
    }
}

static void draw_section_labels(wb_canvas *canvas, wb_rectangle area, const wb_level *level) {
    const wb_text_style style = {.size = 17, .colour = wb_white(0.75), .bold = true};
    for (size_t i = 0; wb_level_section_number(level, i) && i < MOST_SECTIONS; i++) {
        const wb_level_section *section = wb_level_section_number(level, i);
        wb_rectangle box = time_span(area, level, section->start, section->end, 0, area.height);
        if (box.width > NARROWEST_LABELLED_SECTION)
            wb_draw_text(canvas, box.x + 2, box.y + box.height + 17, style, "%s", section->label);
    }
}

static void draw_regions(wb_canvas *canvas, wb_rectangle area, const wb_level *level) {
    double gap_seconds = column_seconds(area, level) / 3; /* so that regions that meet can be told apart */
    for (size_t i = 0; wb_level_region_number(level, i) && i < MOST_REGIONS; i++) {
        const wb_level_region *region = wb_level_region_number(level, i);
        wb_draw_box(canvas, time_span(area, level, region->start, region->end - gap_seconds, -6, 3), 1,
                    wb_gold(0.7));
    }
}

void wb_draw_timeline(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay) {
    const wb_level *level = game->content->level;
    wb_rectangle area = wb_timeline_area(wb_canvas_frame(canvas));
    double time = fmax(game->time, 0);
    wb_rectangle panel = {area.x - 10, area.y - 8, area.width + 20, area.height + 30};
    wb_draw_box(canvas, panel, 8, wb_black(0.72));
    wb_draw_intensity(canvas, area, level, time);
    draw_section_labels(canvas, area, level);
    draw_regions(canvas, area, level);

    wb_rectangle loop = time_span(area, level, overlay->loop.low, overlay->loop.high, -2, area.height + 4);
    wb_draw_box(canvas, loop, 3, wb_gold(0.28));
    double playhead_x = area.x + area.width * wb_share_of_level(level, time);
    wb_draw_box(canvas, (wb_rectangle){playhead_x - 1.5, area.y - 6, 3, area.height + 10}, 1, wb_white(1));
}
