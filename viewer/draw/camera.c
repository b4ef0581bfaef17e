/* The world is in widths of the field, with x to the right, y up and the far end toward negative z. The field
 * view looks down on a flat field. The tunnel wraps the field round the bottom of a tube about the z axis,
 * and its camera sits inside, a little behind the ship. */
#include "viewer/draw/camera.h"

#include <cglm/cglm.h>
#include <string.h>

/* As in shaders/common.glsl. */
#define ARC 2.3 /* radians of the tunnel that the field covers */
#define RADIUS (1 / ARC)
#define FAR_END 7.5  /* in drawn depth */
#define STRETCH 0.85 /* world units to a unit of drawn depth */

#define VISIBLE_END (0.72 * FAR_END) /* the bend hides the very end */

#define FIELD_EYE_Y 1.42F
#define FIELD_EYE_Z 0.52F
#define FIELD_TARGET_Z (-0.44)
#define FIELD_FOV_DEGREES 42

/* The tunnel's camera looks at a point just over the floor, ahead of the ship. */
#define TUNNEL_TARGET_RADIUS_SHARE 0.95
#define TUNNEL_TARGET_Z (-1.1F)
#define TUNNEL_FOV_DEGREES 48

/* A narrower picture gets a taller field of view, so that the field's whole width stays in sight. */
#define NARROWEST_ASPECT 1.3F
#define NEAR_PLANE 0.03F
#define FAR_PLANE 20

/* A crash shakes the camera for this long. The two axes have unrelated rates, in radians a second, so that it
 * looks irregular. */
#define SHAKE_SECONDS 0.35
#define SHAKE_X_SIZE 0.014
#define SHAKE_Y_SIZE 0.01
#define SHAKE_X_RATE 71
#define SHAKE_Y_RATE 53

/* How much the camera moves. */
typedef struct {
    double shake_share;
    double pan_share;   /* of the ship's x, in the field view */
    double orbit_share; /* of the ship's angle round the tunnel, by which the eye follows it */
    double roll_share;  /* of that angle; the rest shows as the ship climbing the wall */
    double eye_offset;  /* from the tunnel's axis, in radii */
    float eye_z;
    double zoom_degrees; /* that full intensity adds to the field of view */
} camera_motion;

static const camera_motion full_motion = {
    .shake_share = 1,
    .pan_share = 0.1,
    .orbit_share = 0.8,
    .roll_share = 0.62,
    .eye_offset = 0.14,
    .eye_z = 0.7F,
    .zoom_degrees = 8,
};

/* No shake, pan or roll. */
static const camera_motion calm_motion = {
    .orbit_share = 0.35,
    .eye_offset = 0.05,
    .eye_z = 0.8F,
    .zoom_degrees = 2,
};

typedef struct {
    vec3 eye;
    vec3 target;
    vec3 up;
    float fov_degrees; /* vertical */
} camera_pose;

static wb_point shake_offset(const wb_playthrough *game, const camera_motion *motion) {
    double clock = wb_playthrough_clock(game);
    double strength = motion->shake_share * fmax(1 - (clock - game->focus.crashed_at) / SHAKE_SECONDS, 0);
    return (wb_point){
        .x = SHAKE_X_SIZE * strength * sin(clock * SHAKE_X_RATE),
        .y = SHAKE_Y_SIZE * strength * sin(clock * SHAKE_Y_RATE + 1),
    };
}

static camera_pose field_pose(const wb_playthrough *game, const camera_motion *motion) {
    wb_point shake = shake_offset(game, motion);
    float x = (float)(motion->pan_share * (game->focus.camera_x - 0.5) + shake.x);
    return (camera_pose){
        .eye = {x, FIELD_EYE_Y, FIELD_EYE_Z},
        .target = {x, 0, (float)(FIELD_TARGET_Z + shake.y)},
        .up = {0, 1, 0},
        .fov_degrees = FIELD_FOV_DEGREES,
    };
}

static camera_pose tunnel_pose(const wb_playthrough *game, const camera_motion *motion, double intensity) {
    wb_point shake = shake_offset(game, motion);
    double ship_angle = (game->focus.camera_x - 0.5) * ARC;
    double orbit = ship_angle * motion->orbit_share;
    double roll = ship_angle * motion->roll_share;
    double offset = RADIUS * motion->eye_offset;
    return (camera_pose){
        .eye = {(float)(sin(orbit) * offset + shake.x), (float)(-cos(orbit) * offset + shake.y),
                motion->eye_z},
        .target = {(float)(sin(roll) * RADIUS * TUNNEL_TARGET_RADIUS_SHARE),
                   (float)(-cos(roll) * RADIUS * TUNNEL_TARGET_RADIUS_SHARE), TUNNEL_TARGET_Z},
        .up = {(float)-sin(roll), (float)cos(roll), 0},
        .fov_degrees = (float)(TUNNEL_FOV_DEGREES + motion->zoom_degrees * intensity),
    };
}

static void locate_tunnel_end(mat4 view_projection, wb_frame_uniforms *uniforms) {
    vec4 end = {
        (float)(uniforms->bend.x * VISIBLE_END * VISIBLE_END),
        (float)(uniforms->bend.y * VISIBLE_END * VISIBLE_END),
        (float)(-VISIBLE_END * STRETCH),
        1,
    };
    vec4 clip;
    glm_mat4_mulv(view_projection, end, clip);
    uniforms->light.x = (float)(0.5 + 0.5 * clip[0] / clip[3]);
    uniforms->light.y = (float)(0.5 + 0.5 * clip[1] / clip[3]);
}

void wb_aim_camera(const wb_playthrough *game, const wb_draw_options *options, double intensity,
                   wb_frame_uniforms *uniforms) {
    const camera_motion *motion = options->calm ? &calm_motion : &full_motion;
    camera_pose pose;
    if (options->view == WB_VIEW_TUNNEL)
        pose = tunnel_pose(game, motion, intensity);
    else
        pose = field_pose(game, motion);

    float aspect = (float)options->width / (float)options->height;
    float widening = fmaxf(1, NARROWEST_ASPECT / aspect);
    float fov = 2 * atanf(tanf(glm_rad(pose.fov_degrees) / 2) * widening);
    mat4 view;
    mat4 projection;
    mat4 view_projection;
    glm_lookat(pose.eye, pose.target, pose.up, view);
    glm_perspective(fov, aspect, NEAR_PLANE, FAR_PLANE, projection);
    glm_mat4_mul(projection, view, view_projection);

    memcpy(uniforms->view_projection, view_projection, sizeof view_projection);
    for (int axis = 0; axis < 3; axis++) {
        uniforms->eye[axis] = pose.eye[axis];
        uniforms->right[axis] = view[axis][0];
        uniforms->up[axis] = view[axis][1];
    }
    uniforms->eye[3] = 1;
    locate_tunnel_end(view_projection, uniforms);
}
