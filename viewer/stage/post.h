/* Runs a look's list of effects on the scene's light, and finishes the picture. */
#ifndef WB_VIEWER_STAGE_POST_H
#define WB_VIEWER_STAGE_POST_H

#include "viewer/stage/buffers.h"
#include "viewer/stage/frame.h"
#include "viewer/stage/shaders.h"

typedef struct wb_post wb_post;

/* What the effects work on. */
typedef struct {
    const wb_shot *shot;
    const wb_frame_uniforms *frame;
    const float *settings;
    const wb_buffers *buffers;
    int light; /* which of the light buffers has the scene */
} wb_post_job;

/* The look must outlive it. */
wb_post *wb_post_create(const wb_look *look, bool low_quality);
/* Accepts NULL. */
void wb_post_destroy(wb_post *post);
/* Call it before drawing, and in each sweep of the shaders. */
bool wb_post_find_shaders(wb_post *post, wb_shaders *shaders, wb_error *error);

/* For how long the pictures before this one still show in it: 0 if the look has no feedback. */
double wb_feedback_seconds(const wb_post *post, const float *settings);

/* The effects that would blur or smear a game's objects, and all before them. */
void wb_post_scenery(wb_post *post, wb_post_job *job);
/* The rest. The target gets display colours. */
void wb_post_finish(wb_post *post, wb_post_job *job, const wb_render_target *target);

#endif
