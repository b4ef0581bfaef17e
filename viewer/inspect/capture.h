/* Copying a buffer out of OpenGL, at a size that a page can show. */
#ifndef WB_VIEWER_INSPECT_CAPTURE_H
#define WB_VIEWER_INSPECT_CAPTURE_H

#include "viewer/stage/observer.h"

enum { WB_CAPTURE_CHANNELS = 3 };

typedef struct {
    const char *name; /* a literal */
    wb_buffer_kind kind;
    int full_width, full_height;
    int width, height;
    bool is_grey;  /* only the first channel means anything */
    float *values; /* rows of WB_CAPTURE_CHANNELS to a pixel, from the bottom */
} wb_capture;

typedef WB_LIST(wb_capture) wb_captures;

/* Adds a copy of a 2D texture whose sides are at most `longest_side`, unless the texture is empty. It leaves
 * OpenGL's state as it was. */
void wb_capture_buffer(wb_captures *captures, const char *name, GLuint texture, wb_buffer_kind kind,
                       int longest_side);
/* Any thread may call it. */
void wb_captures_free(wb_captures *captures);

#endif
