/* Flat drawing on a virtual 1920 x 1080, centred in the window, in one draw call. y runs down. */
#ifndef WB_VIEWER_DRAW_CANVAS_H
#define WB_VIEWER_DRAW_CANVAS_H

#include "viewer/draw/gl.h"

typedef struct wb_canvas wb_canvas;

typedef struct {
    double x, y, width, height;
} wb_rectangle;

typedef struct {
    double size;
    wb_colour colour;
    double align; /* 0 starts at x, 0.5 is centred on it and 1 ends at it */
    bool bold;
    double spacing; /* between letters, in sizes */
    double widest;  /* longer text ends in an ellipsis; 0 for no limit */
} wb_type;

wb_canvas *wb_canvas_create(wb_error *error);
void wb_canvas_destroy(wb_canvas *canvas);

void wb_canvas_begin(wb_canvas *canvas, int width, int height);
void wb_canvas_finish(wb_canvas *canvas);

/* In the pixels of a window of this size, from its top left. */
wb_rectangle wb_canvas_pixels(int width, int height, wb_rectangle area);

void wb_box(wb_canvas *canvas, wb_rectangle area, double rounding, wb_colour colour);
/* Darkens the window's top edge, so that text there reads against any scenery. */
void wb_shade_top(wb_canvas *canvas);
/* `y` is the baseline. Returns the width. */
double wb_text(wb_canvas *canvas, double x, double y, wb_type type, const char *format, ...) WB_PRINTF(5);
/* Wraps at `type.widest`, and returns the number of lines. With a clear colour it only counts them. */
int wb_paragraph(wb_canvas *canvas, double x, double y, wb_type type, const char *text);

#endif
