/* What every shader knows of a frame: the camera, the clock and the music. */
#ifndef WB_VIEWER_DRAW_FRAME_H
#define WB_VIEWER_DRAW_FRAME_H

#include "viewer/draw/gl.h"
#include "viewer/game.h"

/* The level is drawn this deep, whatever its own depth. */
#define WB_DRAWN_DEPTH 3.0

enum { WB_MUSIC_ROWS = 1024 };

typedef struct {
    wb_view view;
    bool calm, low_quality;
    int width, height;
    double dimming; /* behind a menu, from 0 to 1 */
} wb_look;

/* The uniform block of shaders/common.glsl, which names each number. */
typedef struct {
    float view_projection[4][4];
    float eye[4], right[4], up[4], flow[4], bend[4], pulse[4], light[4], picture[4];
    wb_colour tint, accent;
} wb_frame;

wb_frame wb_make_frame(const wb_game *game, const wb_look *look);

/* A section's two colours. Neither is ever a threat's or a pickup's. */
wb_colour wb_label_colour(const char *label, bool accent);
/* The same at a time, faded across the start of each section. */
wb_colour wb_colour_at(const wb_level *level, double time, bool accent);

#endif
