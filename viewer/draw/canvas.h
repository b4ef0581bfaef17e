/* Flat drawing of boxes and text, in one draw call. Places and sizes are in the units of a virtual screen,
 * which is scaled to fit the window and centred in it. y runs down. */
#ifndef WB_VIEWER_DRAW_CANVAS_H
#define WB_VIEWER_DRAW_CANVAS_H

#include "viewer/draw/gl.h"

#define WB_CANVAS_WIDTH 1920.0
#define WB_CANVAS_HEIGHT 1080.0
#define WB_CANVAS_CENTRE (WB_CANVAS_WIDTH / 2)
#define WB_CANVAS_AREA ((wb_rectangle){0, 0, WB_CANVAS_WIDTH, WB_CANVAS_HEIGHT})

typedef struct wb_canvas wb_canvas;

typedef struct {
    double x, y;
    double width, height;
} wb_rectangle;

/* Which part of a text is at its x. */
typedef enum { WB_ALIGN_LEFT, WB_ALIGN_CENTRE, WB_ALIGN_RIGHT } wb_text_align;

typedef struct {
    double size;
    wb_colour colour;
    wb_text_align align;
    bool bold;
    double spacing;   /* between letters, as a share of the size */
    double max_width; /* longer text ends in an ellipsis; 0 for no limit */
} wb_text_style;

/* Returns NULL on failure. */
wb_canvas *wb_canvas_create(wb_error *error);
/* Accepts NULL. */
void wb_canvas_destroy(wb_canvas *canvas);

/* What is drawn between these two appears at the second. The size is the window's, in pixels. */
void wb_canvas_begin(wb_canvas *canvas, int width, int height);
void wb_canvas_finish(wb_canvas *canvas);

/* While it is on, the window's shorter side is WB_CANVAS_HEIGHT units long, so that in a tall window things
 * are no smaller. Only what is within the bounds then shows. */
void wb_canvas_fit_shorter_side(wb_canvas *canvas, bool is_on);
/* The whole window, in units. */
wb_rectangle wb_canvas_bounds(const wb_canvas *canvas);

/* An area in the pixels of a window of this size, from its top left. */
wb_rectangle wb_canvas_to_pixels(int width, int height, wb_rectangle area);

void wb_draw_box(wb_canvas *canvas, wb_rectangle area, double corner_radius, wb_colour colour);
/* Darkens the window's top edge, so that text at the top of the frame reads against any scenery. */
void wb_shade_top(wb_canvas *canvas, wb_rectangle frame);

/* `y` is the baseline. Returns the width. */
double wb_draw_text(wb_canvas *canvas, double x, double y, wb_text_style style, const char *format, ...)
    WB_PRINTF(5);
double wb_text_width(wb_canvas *canvas, wb_text_style style, const char *text);

/* These break the text between words, at the style's `max_width`. `y` is the first line's baseline. */
void wb_draw_paragraph(wb_canvas *canvas, double x, double y, wb_text_style style, const char *text);
int wb_count_lines(wb_canvas *canvas, wb_text_style style, const char *text);

#endif
