/* Lights a look's props.
 *
 * At high quality the props go into a G-buffer, which keeps each pixel's surface. One pass then adds the sun,
 * its shadows, the sky's light and the fog, and each lamp costs only the pixels that it reaches. At low
 * quality the props are lit as they are drawn, by the sun and the sky alone. */
#ifndef WB_VIEWER_STAGE_LIGHTING_H
#define WB_VIEWER_STAGE_LIGHTING_H

#include "viewer/stage/buffers.h"
#include "viewer/stage/props.h"
#include "viewer/stage/shot.h"

typedef struct {
    GLuint sky_map, harmonics;
    GLuint daylight, lamp; /* 0 at low quality */
    wb_gl_batch lamp_batch;
    wb_lamps lamps;
} wb_lighting;

/* Zeroed, it needs only its shaders. Call this in each sweep of them too. */
bool wb_lighting_find_shaders(wb_lighting *lighting, const wb_look *look, wb_shaders *shaders,
                              wb_error *error);
void wb_lighting_free(wb_lighting *lighting);

/* Draws the props, lit, into the first light buffer and the depths, which must have been cleared. */
void wb_light_props(wb_lighting *lighting, const wb_shot *shot, const wb_animation *animation,
                    const wb_props *props, const wb_buffers *buffers);

#endif
