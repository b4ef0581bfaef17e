/* What every shader knows of a picture: the camera, the track, the sun and the music. */
#ifndef WB_VIEWER_STAGE_FRAME_H
#define WB_VIEWER_STAGE_FRAME_H

#include "viewer/stage/shot.h"

/* The uniform block of shaders/common.glsl, where each of the inner structs is a vec4. Flags are 0 or 1. */
typedef struct {
    float view_projection[4][4];
    float from_clip[4][4];
    float to_shadow[4][4];
    float eye[4];
    float right[3];
    float half_height;
    float up[4];
    struct {
        float music_row; /* that is being heard */
        float rows_per_distance;
        float is_live;
        float kick;
    } flow;
    struct {
        float bend_x, bend_y;
        float stretch;
        float is_tube;
    } track;
    struct {
        float width, height;
        float is_transparent;
        float spectrum_ceiling;
    } picture;
    wb_colour tint;
    wb_colour accent;
    struct {
        float direction[3];
        float shadow_texel; /* in the world; 0 if there are no shadows */
    } sun;
    struct {
        float colour[3];
        float ambient;
    } sunlight;
    struct {
        float fog_start, fog_end;
        float dimming;
        float has_beats;
    } air;
} wb_frame_uniforms;

/* Enough for flat things: the picture's size and the music's rows. */
wb_frame_uniforms wb_flat_frame_uniforms(const wb_shot *shot, const wb_music_rows *rows);
/* `shadow_side` is the shadow map's, in texels, or 0 if there is none. */
wb_frame_uniforms wb_look_frame_uniforms(const wb_shot *shot, const wb_animation *animation, int shadow_side);
/* To the stage's uniform buffer. */
void wb_upload_frame_uniforms(const wb_frame_uniforms *uniforms);

/* Where a direction from the camera is in the picture, from 0 to 1. Returns how nearly the camera faces it:
 * 1 head on, and 0 at a right angle or beyond. */
float wb_locate_direction(const wb_frame_uniforms *uniforms, const float direction[3], float spot[2]);

#endif
