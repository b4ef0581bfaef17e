/* Flat drawing of boxes and text, in one draw call. Places and sizes are in units, and y runs down. A frame
 * is the rectangle of units that fills the window. Every frame has the same centre. */
#ifndef WB_VIEWER_DRAW_CANVAS_H
#define WB_VIEWER_DRAW_CANVAS_H

#include "viewer/draw/gl.h"

/* The usual frame of a 16:9 window, whose top left is the origin. */
#define WB_CANVAS_WIDTH 1920.0
#define WB_CANVAS_HEIGHT 1080.0
#define WB_CANVAS_CENTRE (WB_CANVAS_WIDTH / 2)

typedef struct wb_canvas wb_canvas;

typedef struct {
    double x, y;
    double width, height;
} wb_rectangle;

static inline double wb_right_of(wb_rectangle area) {
    return area.x + area.width;
}

static inline double wb_bottom_of(wb_rectangle area) {
    return area.y + area.height;
}

/* The frame in which a window's shorter side is WB_CANVAS_HEIGHT units long. The size is in pixels. */
wb_rectangle wb_usual_frame(int width, int height);
/* The frame, enlarged if need be until it is this wide and this high. What is drawn in it is then smaller. */
wb_rectangle wb_frame_holding(wb_rectangle frame, double width, double height);
/* An area of a frame, in the pixels of a window that is so many wide, from its top left. */
wb_rectangle wb_area_in_pixels(wb_rectangle frame, int window_width, wb_rectangle area);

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

/* It begins with the usual frame. Another must have the window's shape, and holds for what is drawn next. */
void wb_canvas_set_frame(wb_canvas *canvas, wb_rectangle frame);
wb_rectangle wb_canvas_frame(const wb_canvas *canvas);

void wb_draw_box(wb_canvas *canvas, wb_rectangle area, double corner_radius, wb_colour colour);
/* Darkens the window's top edge, so that text at the top of the frame reads against any scenery. */
void wb_shade_top(wb_canvas *canvas);

/* `y` is the baseline. Returns the width. */
double wb_draw_text(wb_canvas *canvas, double x, double y, wb_text_style style, const char *format, ...)
    WB_PRINTF(5);
double wb_text_width(wb_canvas *canvas, wb_text_style style, const char *text);

/* A spot is an area that the mouse can point at. What its row and column mean is up to the screen. */
typedef struct {
    int row;
    int column;
    double across, down; /* where in it the pointer is, from 0 to 1 */
} wb_spot;

/* It lasts until the next picture begins. */
void wb_add_spot(wb_canvas *canvas, wb_rectangle area, int row, int column);
void wb_forget_spots(wb_canvas *canvas);
/* The last that was added at a point, which is given as shares of the window's width and height. */
bool wb_find_spot(const wb_canvas *canvas, double x, double y, wb_spot *spot);

/* These break the text between words, at the style's `max_width`. `y` is the first line's baseline. */
void wb_draw_paragraph(wb_canvas *canvas, double x, double y, wb_text_style style, const char *text);
int wb_count_lines(wb_canvas *canvas, wb_text_style style, const char *text);

#endif
