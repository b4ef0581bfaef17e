/* Where the picture is taken from: the look's own camera in the show, and otherwise one that follows the
 * ship. */
#ifndef WB_VIEWER_STAGE_CAMERA_H
#define WB_VIEWER_STAGE_CAMERA_H

#include <cglm/cglm.h>

#include "viewer/stage/shot.h"

/* In the world of shaders/common.glsl. */
typedef struct {
    vec3 eye;
    vec3 target;
    vec3 up;
    float half_height; /* of the picture, at a distance of 1 */
} wb_camera;

wb_camera wb_aim_camera(const wb_shot *shot, const wb_animation *animation);

#endif
