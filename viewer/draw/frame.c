#include "viewer/draw/frame.h"

#include <cglm/cglm.h>
#include <string.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"

/* As in shaders/common.glsl. */
#define ARC 2.3
#define RADIUS (1 / ARC)
#define FAR_END 7.5
#define STRETCH 0.85

#define ROLL_SHARE 0.62 /* of the ship's angle; the rest shows as the ship climbing the wall */
#define FADE_SECONDS 0.9
#define SHAKE_SECONDS 0.35

wb_colour wb_label_colour(const char *label, bool accent) {
    static const wb_colour palettes[][2] = {
        {{0.02F, 0.12F, 1.0F, 1}, {0.06F, 0.62F, 1.0F, 1}}, {{0.2F, 0.03F, 1.0F, 1}, {0.3F, 0.35F, 1.0F, 1}},
        {{0.07F, 0.07F, 1.0F, 1}, {0.75F, 0.16F, 1.0F, 1}}, {{0.0F, 0.16F, 0.8F, 1}, {0.1F, 0.7F, 1.0F, 1}},
        {{0.34F, 0.03F, 0.85F, 1}, {0.12F, 0.5F, 1.0F, 1}}, {{0.01F, 0.2F, 0.8F, 1}, {0.45F, 0.75F, 1.0F, 1}},
    };
    return palettes[(unsigned char)(*label - 'A') % WB_COUNT(palettes)][accent];
}

wb_colour wb_colour_at(const wb_level *level, double time, bool accent) {
    const wb_level_section *now = wb_level_section_at(level, time + FADE_SECONDS / 2),
                           *before = wb_level_section_at(level, time - FADE_SECONDS / 2);
    if (!now)
        return wb_label_colour("A", accent);
    wb_colour from = wb_label_colour(before->label, accent), to = wb_label_colour(now->label, accent);
    double share = wb_smoothstep(wb_clamp((time - now->start) / FADE_SECONDS + 0.5, 0, 1));
    return (wb_colour){(float)wb_mix(from.r, to.r, share), (float)wb_mix(from.g, to.g, share),
                       (float)wb_mix(from.b, to.b, share), 1};
}

static void set(float target[4], double a, double b, double c, double d) {
    target[0] = (float)a, target[1] = (float)b, target[2] = (float)c, target[3] = (float)d;
}

static double smoothed_intensity(const wb_level *level, double time) {
    double sum = 0;
    for (int i = -4; i <= 4; i++)
        sum += wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time + i * 0.25) / 9;
    return sum;
}

/* How far the streaks have flown. They speed up with intensity, so this is its integral. */
static double travel(const wb_level *level, double time) {
    const double step = 0.25, end = fmin(time, wb_level_about(level)->duration);
    double sum = 0;
    for (int i = 0; i * step < end; i++) {
        double intensity = wb_level_envelope(level, WB_ENVELOPE_INTENSITY, i * step);
        sum += intensity * intensity * fmin(end - i * step, step);
    }
    return 1.5 * time + 7 * sum;
}

static void aim_camera(const wb_game *game, const wb_look *look, double intensity, wb_frame *frame) {
    double shake = look->calm ? 0 : fmax(1 - (game->time - game->crashed_at) / SHAKE_SECONDS, 0),
           x = game->followed - 0.5;
    double jolt[2] = {0.014 * shake * sin(game->time * 71), 0.01 * shake * sin(game->time * 53 + 1)};
    float aspect = (float)look->width / (float)look->height, degrees = 42;
    vec3 eye = {(float)(0.1 * x * !look->calm + jolt[0]), 1.42F, 0.52F},
         target = {eye[0], 0, (float)(-0.44 + jolt[1])}, up = {0, 1, 0};
    if (look->view == WB_VIEW_TUNNEL) {
        double angle = x * ARC * (look->calm ? 0.35 : 0.8), roll = look->calm ? 0 : x * ARC * ROLL_SHARE,
               out = RADIUS * (look->calm ? 0.05 : 0.14);
        glm_vec3_copy((vec3){(float)(sin(angle) * out + jolt[0]), (float)(-cos(angle) * out + jolt[1]),
                             look->calm ? 0.8F : 0.7F},
                      eye);
        glm_vec3_copy((vec3){(float)(sin(roll) * RADIUS * 0.95), (float)(-cos(roll) * RADIUS * 0.95), -1.1F},
                      target);
        glm_vec3_copy((vec3){(float)-sin(roll), (float)cos(roll), 0}, up);
        degrees = (float)(48 + (look->calm ? 2 : 8) * intensity);
    }
    mat4 view, projection, both;
    glm_lookat(eye, target, up, view);
    glm_perspective(2 * atanf(tanf(glm_rad(degrees) / 2) * fmaxf(1, 1.3F / aspect)), aspect, 0.03F, 20,
                    projection);
    glm_mat4_mul(projection, view, both);
    memcpy(frame->view_projection, both, sizeof both);
    set(frame->eye, eye[0], eye[1], eye[2], 1);
    set(frame->right, view[0][0], view[1][0], view[2][0], 0);
    set(frame->up, view[0][1], view[1][1], view[2][1], 0);
    const double seen = 0.72 * FAR_END; /* the bend hides the very end */
    vec4 end = {(float)(frame->bend[0] * seen * seen), (float)(frame->bend[1] * seen * seen),
                (float)(-seen * STRETCH), 1};
    glm_mat4_mulv(both, end, end);
    set(frame->light, 0.5 + 0.5 * end[0] / end[3], 0.5 + 0.5 * end[1] / end[3], look->view == WB_VIEW_TUNNEL,
        look->dimming);
}

wb_frame wb_make_frame(const wb_game *game, const wb_look *look) {
    const wb_level *level = game->stage->level;
    double time = game->time, intensity = smoothed_intensity(level, time),
           beats = wb_level_beats(level, time);
    double sway = (look->calm ? 0.4 : 1) * (0.004 + 0.012 * intensity), row = time * WB_SLOW_RATE;
    wb_frame frame = {.tint = wb_colour_at(level, time, false), .accent = wb_colour_at(level, time, true)};
    set(frame.flow, row - WB_MUSIC_ROWS * floor(row / WB_MUSIC_ROWS),
        WB_SLOW_RATE / (WB_DRAWN_DEPTH * game->stage->speed), fmod(travel(level, time), 4096),
        look->view == WB_VIEW_TUNNEL);
    set(frame.bend, sway * sin(beats * M_PI / 16), sway * (0.35 + 0.55 * sin(beats * M_PI / 24 + 1)),
        intensity, wb_game_ship(game, 0));
    set(frame.pulse, exp(-7 * wb_level_since_hit(level, WB_HIT_KICK, time)),
        exp(-9 * wb_level_since_hit(level, WB_HIT_SNARE, time)), exp(-3.5 * fmax(time - game->crashed_at, 0)),
        wb_level_about(level)->has_pulse);
    set(frame.picture, look->width, look->height, !look->low_quality, game->stage->song->ceiling / 255.0);
    aim_camera(game, look, intensity, &frame);
    return frame;
}
