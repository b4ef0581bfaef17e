/* The camera of the tunnel and the field. */
#ifndef WB_VIEWER_DRAW_CAMERA_H
#define WB_VIEWER_DRAW_CAMERA_H

#include "viewer/draw/frame.h"

/* Sets the uniforms' matrix, eye and axes, and where the tunnel's end is in the picture. Their bend must be
 * set already. `intensity` is the music's, from 0 to 1. */
void wb_aim_camera(const wb_playthrough *game, const wb_draw_options *options, double intensity,
                   wb_frame_uniforms *uniforms);

#endif
