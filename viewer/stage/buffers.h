/* The textures that a picture is drawn through. Every look on the stage uses the same ones. */
#ifndef WB_VIEWER_STAGE_BUFFERS_H
#define WB_VIEWER_STAGE_BUFFERS_H

#include "viewer/draw/gl.h"

#define WB_LIGHT_FORMAT GL_RGBA16F

/* Each level of bloom doubles how far the glow spreads, for two more passes. */
enum { WB_BLOOM_LEVELS = 5, WB_LOW_QUALITY_BLOOM_LEVELS = 3 };

typedef struct {
    bool low_quality;
    int width, height;

    /* The scene's light. Effects go from one to the other, and its alpha is how much of a pixel is covered.
     */
    wb_render_target light[2];
    wb_render_target light_and_depth[2]; /* the same textures, with the depth buffer */
    GLuint depths;

    /* At high quality. The G-buffer is the first light, these two textures and the depths. */
    wb_render_target g_buffer;
    GLuint colours;
    GLuint normals;
    wb_render_target shadows; /* its texture is of depths */

    wb_render_target sky_map;
    wb_render_target sky_harmonics;

    int bloom_level_count;
    wb_render_target bloom_levels[WB_BLOOM_LEVELS];
    wb_render_target glow;    /* the size of the first level */
    wb_render_target half[2]; /* of the picture's size */

    /* In display colours: a picture in the making, and those of the two looks of a transition. */
    wb_render_target rough;
    wb_render_target pictures[2];

    wb_gl_batch quad;
} wb_buffers;

/* Makes them for this size, unless they have it already. They may be zeroed but for the quality. */
void wb_fit_buffers(wb_buffers *buffers, int width, int height);
void wb_buffers_free(wb_buffers *buffers);

#endif
