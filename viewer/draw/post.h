/* The high-dynamic-range scene, and what turns it into a picture: bloom, light shafts and grading. */
#ifndef WB_VIEWER_DRAW_POST_H
#define WB_VIEWER_DRAW_POST_H

#include "viewer/draw/frame.h"

typedef struct wb_post wb_post;

wb_post *wb_post_create(bool low_quality, wb_error *error);
void wb_post_destroy(wb_post *post);

/* Aims drawing at a cleared scene of this size. */
void wb_post_begin(wb_post *post, int width, int height, wb_colour background);
void wb_post_finish(wb_post *post, const wb_target *output);

#endif
