#include "viewer/stage/camera.h"

/* As in shaders/common.glsl. */
#define ARC 2.3 /* radians of a tube that the field covers */
#define RADIUS (1 / ARC)

#define FIELD_EYE_Y 1.42F
#define FIELD_EYE_Z (-0.52F)
#define FIELD_TARGET_Z 0.44
#define FIELD_DEGREES 42

/* In a tube the camera looks at a point just over the floor, ahead of the ship. */
#define TUBE_TARGET_RADIUS_SHARE 0.95
#define TUBE_TARGET_Z 1.1F
#define CHASE_DEGREES 48

/* On a flat track it is high enough to tell the threats' distances, and low enough to leave room for the sky.
 */
#define FLAT_EYE_Y 0.46
#define FLAT_EYE_Z (-0.95F)
#define FLAT_TARGET_Y 0.13F
#define FLAT_TARGET_Z 1.2F
#define FLAT_FOLLOW_SHARE 2.5 /* of the field view's pan, since it is nearer */
#define FLAT_ROLL_SHARE 0.15  /* of a tube's */

/* A narrower picture gets a taller angle of view, so that the field's whole width stays in sight. */
#define NARROWEST_GAME_ASPECT 1.3

/* That would leave the field small, in the middle of a tall picture. So by 9:16 the eye has risen over a flat
 * track, which lengthens it, and looks higher in a tube, which lowers the ship. */
#define TALL_ASPECT (9.0 / 16)
#define TALL_FLAT_RISE 0.55
#define TALL_FLAT_TARGET_RISE 0.3
#define TALL_FLAT_APPROACH 0.2
#define TALL_TUBE_TARGET_RISE 0.9 /* in radii */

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
    double orbit_share; /* of the ship's angle round a tube, by which the eye follows it */
    double roll_share;  /* of that angle; the rest shows as the ship climbing the wall */
    double eye_offset;  /* from the tube's axis, in radii */
    float eye_z;
    double zoom_degrees; /* that full intensity adds to the angle of view */
} camera_motion;

static const camera_motion full_motion = {
    .shake_share = 1,
    .pan_share = 0.1,
    .orbit_share = 0.8,
    .roll_share = 0.62,
    .eye_offset = 0.14,
    .eye_z = -0.7F,
    .zoom_degrees = 8,
};

/* No shake, pan or roll. */
static const camera_motion calm_motion = {
    .orbit_share = 0.35,
    .eye_offset = 0.05,
    .eye_z = -0.8F,
    .zoom_degrees = 2,
};

/* `degrees` is from top to bottom, until the picture is narrower than that aspect. */
static float half_height_of(const wb_shot *shot, double degrees, double narrowest_aspect) {
    double aspect = (double)shot->options.width / shot->options.height;
    return (float)(tan(degrees * M_PI / 360) * fmax(1, narrowest_aspect / aspect));
}

/* From 0 in a picture that is wide enough for a game, to 1 at 9:16. */
static double tallness_of(const wb_shot *shot) {
    double aspect = (double)shot->options.width / shot->options.height;
    return wb_clamp((NARROWEST_GAME_ASPECT / aspect - 1) / (NARROWEST_GAME_ASPECT / TALL_ASPECT - 1), 0, 1);
}

static wb_point shake_offset(const wb_shot *shot, const camera_motion *motion) {
    double since_crash = shot->clock - shot->cast->news.crashed_at;
    double strength = motion->shake_share * wb_clamp(1 - since_crash / SHAKE_SECONDS, 0, 1);
    return (wb_point){
        .x = SHAKE_X_SIZE * strength * sin(shot->clock * SHAKE_X_RATE),
        .y = SHAKE_Y_SIZE * strength * sin(shot->clock * SHAKE_Y_RATE + 1),
    };
}

static wb_camera field_camera(const wb_shot *shot, const camera_motion *motion) {
    wb_point shake = shake_offset(shot, motion);
    float x = (float)(motion->pan_share * shot->cast->camera_x + shake.x);
    return (wb_camera){
        .eye = {x, FIELD_EYE_Y, FIELD_EYE_Z},
        .target = {x, 0, (float)(FIELD_TARGET_Z - shake.y)},
        .up = {0, 1, 0},
        .half_height = half_height_of(shot, FIELD_DEGREES, NARROWEST_GAME_ASPECT),
    };
}

static wb_camera tube_camera(const wb_shot *shot, const camera_motion *motion) {
    wb_point shake = shake_offset(shot, motion);
    double ship_angle = shot->cast->camera_x * ARC;
    double orbit = ship_angle * motion->orbit_share;
    double roll = ship_angle * motion->roll_share;
    double offset = RADIUS * motion->eye_offset;
    double target_offset = RADIUS * (TUBE_TARGET_RADIUS_SHARE - TALL_TUBE_TARGET_RISE * tallness_of(shot));
    return (wb_camera){
        .eye = {(float)(sin(orbit) * offset + shake.x), (float)(-cos(orbit) * offset + shake.y),
                motion->eye_z},
        .target = {(float)(sin(roll) * target_offset), (float)(-cos(roll) * target_offset), TUBE_TARGET_Z},
        .up = {(float)-sin(roll), (float)cos(roll), 0},
    };
}

static wb_camera flat_camera(const wb_shot *shot, const camera_motion *motion) {
    wb_point shake = shake_offset(shot, motion);
    float x = (float)(FLAT_FOLLOW_SHARE * motion->pan_share * shot->cast->camera_x + shake.x);
    double roll = FLAT_ROLL_SHARE * motion->roll_share * shot->cast->camera_x;
    double tallness = tallness_of(shot);
    double eye_y = FLAT_EYE_Y + TALL_FLAT_RISE * tallness + shake.y;
    double eye_z = FLAT_EYE_Z + TALL_FLAT_APPROACH * tallness;
    return (wb_camera){
        .eye = {x, (float)eye_y, (float)eye_z},
        .target = {x, (float)(FLAT_TARGET_Y + TALL_FLAT_TARGET_RISE * tallness), FLAT_TARGET_Z},
        .up = {(float)sin(roll), (float)cos(roll), 0},
    };
}

/* Whatever the look says, the camera has a direction to look in and an up that is not that. */
static wb_camera show_camera(const wb_shot *shot, const wb_animation *animation) {
    const wb_look *look = animation->look;
    float *settings = animation->settings;
    wb_camera camera = {.up = {0, 1, 0},
                        .half_height = half_height_of(shot, settings[look->camera.angle], 1)};
    vec3 forward;
    glm_vec3_copy(settings + look->camera.position, camera.eye);
    glm_vec3_sub(settings + look->camera.target, camera.eye, forward);
    if (glm_vec3_norm(forward) < 1e-3F)
        glm_vec3_copy((vec3){0, 0, 1}, forward);
    glm_vec3_normalize(forward);
    glm_vec3_add(camera.eye, forward, camera.target);
    if (fabsf(forward[1]) > 0.9999F)
        glm_vec3_copy((vec3){0, 0, 1}, camera.up);
    if (!shot->options.calm)
        glm_vec3_rotate(camera.up, settings[look->camera.roll], forward);
    return camera;
}

wb_camera wb_aim_camera(const wb_shot *shot, const wb_animation *animation) {
    if (!shot->cast)
        return show_camera(shot, animation);
    const camera_motion *motion = shot->options.calm ? &calm_motion : &full_motion;
    if (shot->options.view == WB_VIEW_FIELD)
        return field_camera(shot, motion);
    bool is_tube = animation->look->track.shape == WB_TRACK_TUBE;
    wb_camera camera = is_tube ? tube_camera(shot, motion) : flat_camera(shot, motion);
    double degrees = CHASE_DEGREES + motion->zoom_degrees * animation->shared.music.intensity;
    camera.half_height = half_height_of(shot, degrees, NARROWEST_GAME_ASPECT);
    return camera;
}
