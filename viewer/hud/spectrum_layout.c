/* The panel's parts keep their sizes, and the spectrogram takes what is left. As the frame narrows, first the
 * findings go under the tiles, and then the balance goes under the spectrogram. */
#include "viewer/hud/spectrum_layout.h"

#include "analyzer/analysis.h"
#include "viewer/hud/timeline.h"

#define NARROWEST_SIDE_BY_SIDE \
    1690.0                          /* in a narrower frame, a finding beside the tiles would be cut short \
                                     */
#define NARROWEST_WIDE_FRAME 1300.0 /* in a narrower one, the balance would leave half to the spectrogram */

#define AXIS_WIDTH 128.0
#define TITLE_Y 78.0
#define HEADER_HEIGHT 168.0
#define CLOCK_ROW_HEIGHT 40.0

#define METERS_GAP 22.0
#define WIDE_METERS_WIDTH 230.0
#define NARROW_METERS_WIDTH 130.0
#define BALANCE_GAP 25.0

/* Each of these heights runs from the block's heading to the next block's. */
#define TILES_HEIGHT 128.0
#define FINDINGS_HEIGHT 128.0
#define TILES_WIDTH 962.0
#define HEADING_HEIGHT 36.0

/* The view says too much for the usual frame of a square window, so its frame has at least the area of a 16:9
 * one. */
static wb_rectangle choose_frame(int width, int height) {
    wb_rectangle frame = wb_usual_frame(width, height);
    double growth = sqrt(WB_CANVAS_WIDTH * WB_CANVAS_HEIGHT / (frame.width * frame.height));
    return wb_frame_holding(frame, growth * frame.width, 0);
}

static wb_spectrum_layout start_layout(int width, int height) {
    wb_spectrum_layout layout = {.frame = choose_frame(width, height)};
    layout.is_tall = layout.frame.width < NARROWEST_WIDE_FRAME;
    layout.title.x = layout.frame.x + (layout.is_tall ? WB_HUD_MARGIN : AXIS_WIDTH);
    layout.title.y = layout.frame.y + TITLE_Y;
    return layout;
}

/* They run from the axis and the header to `right` and `bottom`. */
static void place_spectrogram_and_meters(wb_spectrum_layout *layout, double right, double bottom) {
    wb_rectangle frame = layout->frame;
    double meters_width = frame.width < NARROWEST_SIDE_BY_SIDE ? NARROW_METERS_WIDTH : WIDE_METERS_WIDTH;
    double left = frame.x + AXIS_WIDTH;
    double top = frame.y + HEADER_HEIGHT + (layout->is_tall ? CLOCK_ROW_HEIGHT : 0);
    layout->meters = (wb_rectangle){right - meters_width, top, meters_width, bottom - top};
    layout->spectrogram = (wb_rectangle){left, top, layout->meters.x - METERS_GAP - left, bottom - top};
}

static void place_tiles_and_findings(wb_spectrum_layout *layout, double bottom) {
    double right = wb_right_of(wb_within_margins(layout->frame));
    double left = layout->title.x;
    double y = bottom - FINDINGS_HEIGHT;
    if (layout->frame.width < NARROWEST_SIDE_BY_SIDE) {
        layout->tiles = (wb_point){left, y - TILES_HEIGHT};
        layout->findings = (wb_rectangle){left, y, right - left, FINDINGS_HEIGHT};
    } else {
        layout->tiles = (wb_point){left, y};
        layout->findings = (wb_rectangle){left + TILES_WIDTH, y, right - left - TILES_WIDTH, FINDINGS_HEIGHT};
    }
}

/* The y of the timeline, which is drawn in the usual frame, in this one. */
static double timeline_top(wb_rectangle frame, int width, int height) {
    wb_rectangle usual = wb_usual_frame(width, height);
    return frame.y + (wb_timeline_area(usual).y - usual.y) * frame.height / usual.height;
}

wb_spectrum_layout wb_lay_out_spectrum(int width, int height) {
    wb_spectrum_layout layout = start_layout(width, height);
    wb_rectangle inside = wb_within_margins(layout.frame);
    place_tiles_and_findings(&layout, timeline_top(layout.frame, width, height));
    double bottom = layout.tiles.y - HEADING_HEIGHT;
    if (layout.is_tall) {
        const int rows = (WB_MIX_BANDS + WB_BALANCE_COLUMNS - 1) / WB_BALANCE_COLUMNS;
        double cards_height = rows * WB_BALANCE_ROW_HEIGHT;
        layout.balance = (wb_rectangle){inside.x, bottom - cards_height, inside.width, cards_height};
        place_spectrogram_and_meters(&layout, wb_right_of(inside), layout.balance.y - 1.6 * HEADING_HEIGHT);
    } else {
        double left = wb_right_of(inside) - WB_BALANCE_CARD_WIDTH;
        place_spectrogram_and_meters(&layout, left - BALANCE_GAP, bottom);
        layout.balance = (wb_rectangle){left, layout.meters.y, WB_BALANCE_CARD_WIDTH, layout.meters.height};
    }
    return layout;
}

wb_spectrum_layout wb_lay_out_bare_spectrum(int width, int height) {
    wb_spectrum_layout layout = start_layout(width, height);
    wb_rectangle inside = wb_within_margins(layout.frame);
    place_spectrogram_and_meters(&layout, wb_right_of(inside), wb_bottom_of(inside) - WB_HUD_MARGIN);
    return layout;
}
