#include "viewer/stage/frame.h"

#include <assert.h>
#include <cglm/cglm.h>

#include "viewer/stage/camera.h"

static_assert(sizeof(wb_frame_uniforms) == 23 * sizeof(float[4]), "the shaders' block is 23 vec4s");

#define NEAR_PLANE 0.03F
#define FAR_PLANE 300

/* The world's units to one along the track. Seen from above, a whole field would not fit the picture. */
#define TUBE_STRETCH 0.85F
#define FIELD_VIEW_STRETCH 0.5F

/* Shadows are drawn within this distance of a point ahead of the camera. More would make them coarser. */
#define SHADOW_RADIUS 8.0F
#define SHADOW_LEAD 6.0F
#define SHADOW_DEPTH 24.0F /* toward the sun and away, so that a cliff out of sight still casts one */

wb_frame_uniforms wb_flat_frame_uniforms(const wb_shot *shot, const wb_music_rows *rows) {
    return (wb_frame_uniforms){
        .flow.music_row = (float)(rows->now - WB_MUSIC_ROWS * floor(rows->now / WB_MUSIC_ROWS)),
        .flow.rows_per_distance = (float)wb_rows_per_distance(shot->music),
        .flow.is_live = shot->music->is_live,
        .picture.width = (float)shot->options.width,
        .picture.height = (float)shot->options.height,
        .picture.is_transparent = shot->options.is_transparent,
        .picture.spectrum_ceiling = (float)shot->music->ceiling / UINT8_MAX,
        .air.dimming = (float)shot->dimming,
    };
}

/* The track's space is left-handed, and cglm before 0.8 has only right-handed matrices. These two mirror
 * them. */
static void look_at(vec3 eye, vec3 target, vec3 up, mat4 view) {
    mat4 mirror;
    mat4 right_handed;
    glm_scale_make(mirror, (vec3){-1, 1, -1});
    glm_lookat(eye, target, up, right_handed);
    glm_mat4_mul(mirror, right_handed, view);
}

static void mirror_depth(mat4 projection) {
    glm_scale(projection, (vec3){1, 1, -1});
}

static void set_camera(wb_frame_uniforms *uniforms, wb_camera *camera) {
    mat4 view;
    mat4 projection;
    mat4 view_projection;
    mat4 from_clip;
    look_at(camera->eye, camera->target, camera->up, view);
    glm_perspective(2 * atanf(camera->half_height), uniforms->picture.width / uniforms->picture.height,
                    NEAR_PLANE, FAR_PLANE, projection);
    mirror_depth(projection);
    glm_mat4_mul(projection, view, view_projection);
    glm_mat4_inv(view_projection, from_clip);
    memcpy(uniforms->view_projection, view_projection, sizeof view_projection);
    memcpy(uniforms->from_clip, from_clip, sizeof from_clip);
    for (int axis = 0; axis < 3; axis++) {
        uniforms->eye[axis] = camera->eye[axis];
        uniforms->right[axis] = view[axis][0];
        uniforms->up[axis] = view[axis][1];
    }
    uniforms->half_height = camera->half_height;
}

/* The map moves by whole texels over the ground, so that the edges of shadows do not crawl. */
static void set_shadows(wb_frame_uniforms *uniforms, wb_camera *camera, float travel, int side) {
    float *sun = uniforms->sun.direction;
    vec3 middle;
    glm_vec3_sub(camera->target, camera->eye, middle);
    glm_vec3_scale_as(middle, SHADOW_LEAD, middle);
    glm_vec3_add(middle, camera->eye, middle);

    mat4 view;
    vec3 up = {0, 1, 0};
    if (fabsf(sun[1]) > 0.99F)
        glm_vec3_copy((vec3){0, 0, 1}, up);
    look_at(sun, (vec3){0, 0, 0}, up, view);
    vec3 seen_middle;
    vec3 seen_start;
    glm_mat4_mulv3(view, middle, 1, seen_middle);
    glm_mat4_mulv3(view, (vec3){0, 0, -travel * uniforms->track.stretch}, 1, seen_start);
    float texel = 2 * SHADOW_RADIUS / (float)side;
    for (int axis = 0; axis < 2; axis++)
        seen_middle[axis] -= fmodf(seen_middle[axis] - seen_start[axis], texel);

    mat4 projection;
    mat4 to_shadow;
    glm_ortho(seen_middle[0] - SHADOW_RADIUS, seen_middle[0] + SHADOW_RADIUS, seen_middle[1] - SHADOW_RADIUS,
              seen_middle[1] + SHADOW_RADIUS, seen_middle[2] - SHADOW_DEPTH, seen_middle[2] + SHADOW_DEPTH,
              projection);
    mirror_depth(projection);
    glm_mat4_mul(projection, view, to_shadow);
    memcpy(uniforms->to_shadow, to_shadow, sizeof to_shadow);
    uniforms->sun.shadow_texel = texel;
}

static void set_track(wb_frame_uniforms *uniforms, const wb_shot *shot, const wb_animation *animation) {
    const wb_look *look = animation->look;
    bool is_tube = look->track.shape == WB_TRACK_TUBE;
    uniforms->track.bend_x = animation->settings[look->track.bend];
    uniforms->track.bend_y = animation->settings[look->track.bend + 1];
    uniforms->track.is_tube = is_tube;
    uniforms->track.stretch = is_tube ? TUBE_STRETCH : 1;
    if (shot->options.view == WB_VIEW_FIELD)
        uniforms->track.stretch = FIELD_VIEW_STRETCH;
}

static void set_light(wb_frame_uniforms *uniforms, const wb_animation *animation) {
    const wb_look *look = animation->look;
    const wb_shared *shared = &animation->shared;
    float *settings = animation->settings;
    uniforms->tint = (wb_colour){shared->tint[0], shared->tint[1], shared->tint[2], 1};
    uniforms->accent = (wb_colour){shared->accent[0], shared->accent[1], shared->accent[2], 1};
    glm_vec3_normalize_to(settings + look->sun.direction, uniforms->sun.direction);
    if (glm_vec3_norm(uniforms->sun.direction) < 0.5F)
        glm_vec3_copy((vec3){0, 1, 0}, uniforms->sun.direction);
    glm_vec3_copy(settings + look->sun.colour, uniforms->sunlight.colour);
    uniforms->sunlight.ambient = settings[look->light.ambient];
    uniforms->air.fog_start = settings[look->fog.start];
    uniforms->air.fog_end = settings[look->fog.end];
}

wb_frame_uniforms wb_look_frame_uniforms(const wb_shot *shot, const wb_animation *animation,
                                         int shadow_side) {
    const wb_signals *signals = &animation->shared.music;
    wb_frame_uniforms uniforms = wb_flat_frame_uniforms(shot, &animation->rows);
    uniforms.flow.kick = signals->kick;
    uniforms.air.has_beats = signals->has_beats;
    set_track(&uniforms, shot, animation);
    set_light(&uniforms, animation);
    wb_camera camera = wb_aim_camera(shot, animation);
    set_camera(&uniforms, &camera);
    if (shadow_side > 0)
        set_shadows(&uniforms, &camera, signals->travel, shadow_side);
    return uniforms;
}

void wb_upload_frame_uniforms(const wb_frame_uniforms *uniforms) {
    glBufferData(GL_UNIFORM_BUFFER, sizeof *uniforms, uniforms, GL_STREAM_DRAW);
}

float wb_locate_direction(const wb_frame_uniforms *uniforms, const float direction[3], float spot[2]) {
    mat4 view_projection;
    memcpy(view_projection, uniforms->view_projection, sizeof view_projection);
    vec4 point = {direction[0], direction[1], direction[2], 0};
    glm_vec3_normalize(point);
    glm_mat4_mulv(view_projection, point, point);
    float facing = fmaxf(point[3], 0);
    for (int axis = 0; axis < 2; axis++)
        spot[axis] = 0.5F + 0.5F * point[axis] / fmaxf(facing, 0.05F);
    return facing;
}
