/* The high-dynamic-range scene, and what turns it into a picture: bloom, light shafts and grading. */
#ifndef WB_VIEWER_DRAW_POST_H
#define WB_VIEWER_DRAW_POST_H

#include "viewer/draw/gl.h"

typedef struct wb_post wb_post;

/* Returns NULL on failure. */
wb_post *wb_post_create(bool low_quality, wb_error *error);
void wb_post_destroy(wb_post *post);

/* Directs drawing to a cleared scene of this size. */
void wb_post_begin(wb_post *post, int width, int height, wb_colour background);
/* Draws the finished picture to the output, and leaves that bound. */
void wb_post_finish(wb_post *post, const wb_render_target *output);

#endif
