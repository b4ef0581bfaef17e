/* The passes of shaders/post.glsl, each of which draws one whole target from one or two textures. */
#ifndef WB_VIEWER_STAGE_POST_PASS_H
#define WB_VIEWER_STAGE_POST_PASS_H

#include "viewer/stage/buffers.h"

typedef struct {
    GLuint source;
    GLuint second;         /* 0 if there is none */
    const float *settings; /* of its effects; may be NULL */
    int setting_vec4s;
    float extra[4];
} wb_pass_inputs;

/* Leaves the target bound. */
void wb_run_post_pass(GLuint program, const wb_buffers *buffers, const wb_pass_inputs *inputs,
                      const wb_render_target *target);

#endif
