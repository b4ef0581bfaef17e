/* The text stands on a smoked plate, which all but vanishes in a dark picture and keeps it legible in a white
 * one. */
#include "viewer/hud/caption.h"

#include "base/numbers.h"

/* At the start it fades in, stays long enough to be read twice, and fades out. */
#define FADE_SECONDS 0.6
#define SHOWN_SECONDS 6.0

#define PLATE_OPACITY 0.58 /* over white, the title then has a contrast of 4.5 to 1 */
#define SIDE_PADDING 28.0
#define END_PADDING 18.0 /* over and under the lines */
#define LINE_HEIGHT 1.3  /* of a text's size */
#define BASELINE 0.99    /* of its size, from the top of its line */

#define TITLE_SIZE 56.0
#define ARTIST_SIZE 36.0
#define LEAST_SHRINK 0.6 /* a text that is still too long at this share of its size is cut short */

/* Shares of the frame. */
#define WIDEST_IN_WIDE_FRAME 0.55
#define BUTTONS_HEIGHT 0.2 /* at the bottom of a tall frame, where a phone's apps put theirs */
#define BUTTONS_WIDTH 0.12 /* and down its right side */

#define UNDER_CAPTION 88.0 /* clears the timeline, and a player's controls */
#define OVER_BUTTONS 24.0

double wb_caption_opacity(wb_caption_mode mode, double seconds) {
    if (mode != WB_CAPTION_START)
        return mode == WB_CAPTION_ALWAYS;
    double from_nearer_end = fmin(seconds, SHOWN_SECONDS - seconds);
    return wb_smoothstep(wb_clamp(from_nearer_end / FADE_SECONDS, 0, 1));
}

/* The plate stands at the lower left of this. */
static wb_rectangle find_room(wb_rectangle frame) {
    wb_rectangle room = wb_within_margins(frame);
    if (frame.height > frame.width) {
        room.width -= BUTTONS_WIDTH * frame.width - WB_HUD_MARGIN;
        room.height -= BUTTONS_HEIGHT * frame.height + OVER_BUTTONS;
    } else {
        room.width = fmax(WIDEST_IN_WIDE_FRAME * frame.width, WB_CANVAS_HEIGHT - 2 * WB_HUD_MARGIN);
        room.height -= UNDER_CAPTION;
    }
    return room;
}

/* An empty text gets a size of 0. */
static wb_text_style shrink_to_fit(wb_canvas *canvas, wb_text_style style, const char *text, double width) {
    const double step = 2;
    double least_size = LEAST_SHRINK * style.size;
    while (style.size - step >= least_size && wb_text_width(canvas, style, text) > width)
        style.size -= step;
    if (!text[0])
        style.size = 0;
    style.max_width = width;
    return style;
}

void wb_draw_caption(wb_canvas *canvas, const char *title, const char *artist, double opacity) {
    if (opacity <= 0 || (!title[0] && !artist[0]))
        return;
    wb_rectangle room = find_room(wb_canvas_frame(canvas));
    double text_room = room.width - 2 * SIDE_PADDING;
    wb_text_style title_style = {.size = TITLE_SIZE, .colour = wb_white(opacity), .bold = true};
    wb_text_style artist_style = {.size = ARTIST_SIZE, .colour = wb_white(0.88 * opacity), .spacing = 0.03};
    title_style = shrink_to_fit(canvas, title_style, title, text_room);
    artist_style = shrink_to_fit(canvas, artist_style, artist, text_room);

    double text_width =
        fmax(wb_text_width(canvas, title_style, title), wb_text_width(canvas, artist_style, artist));
    double height = LINE_HEIGHT * (title_style.size + artist_style.size) + 2 * END_PADDING;
    wb_rectangle plate = {room.x, wb_bottom_of(room) - height, text_width + 2 * SIDE_PADDING, height};
    wb_draw_box(canvas, plate, 14, wb_black(PLATE_OPACITY * opacity));

    double x = plate.x + SIDE_PADDING;
    double y = plate.y + END_PADDING;
    wb_draw_text(canvas, x, y + BASELINE * title_style.size, title_style, "%s", title);
    y += LINE_HEIGHT * title_style.size;
    wb_draw_text(canvas, x, y + BASELINE * artist_style.size, artist_style, "%s", artist);
}
