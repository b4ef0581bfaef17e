/* What every shader knows of a frame: the camera, the clock and the music. */
#ifndef WB_VIEWER_DRAW_FRAME_H
#define WB_VIEWER_DRAW_FRAME_H

#include "viewer/draw/gl.h"
#include "viewer/playthrough.h"
#include "viewer/view.h"

/* The level is drawn this many widths deep, whatever its own depth. */
#define WB_DRAWN_DEPTH 3.0

/* The rows of the music's textures, as in shaders/common.glsl. */
enum { WB_MUSIC_ROWS = 1024 };

/* The uniform block of shaders/common.glsl, where each of the inner structs is a vec4. Flags are 0 or 1. */
typedef struct {
    float view_projection[4][4];
    float eye[4];
    float right[4];
    float up[4];
    struct {
        float music_row; /* that is being heard */
        float rows_per_depth;
        float streak_travel;
        float is_tunnel;
    } flow;
    struct {
        float x, y; /* the tunnel's curve */
        float intensity;
        float ship_x;
    } bend;
    struct {
        float kick; /* these three die away from 1 */
        float snare;
        float crash;
        float has_beats;
    } pulse;
    struct {
        float x, y; /* of the tunnel's end, as shares of the picture */
        float is_visible;
        float dimming;
    } light;
    struct {
        float width, height;
        float is_high_quality;
        float spectrum_ceiling;
    } picture;
    wb_colour tint;
    wb_colour accent;
} wb_frame_uniforms;

/* `dimming` darkens the scene behind a menu, from 0 to 1. */
wb_frame_uniforms wb_make_frame_uniforms(const wb_playthrough *game, const wb_draw_options *options,
                                         double dimming);

/* A point of the level's field, at the depth at which it is drawn. */
static inline wb_point wb_drawn_position(const wb_level *level, wb_point position) {
    return (wb_point){position.x, position.y * WB_DRAWN_DEPTH / wb_level_about(level)->depth};
}

/* How fast the scenery passes, in drawn depth a second. */
static inline double wb_scenery_speed(const wb_playthrough *game) {
    return WB_DRAWN_DEPTH * wb_pace_speed(&game->content->pace, wb_playthrough_clock(game));
}

/* The pace by which the music's textures are laid out. In the scenery their rows are evenly spaced in
 * distance, and in the spectrum view in time. */
static inline const wb_pace *wb_pace_of_view(const wb_content *content, wb_view view) {
    static const wb_pace steady = {.typical_speed = 1};
    return view == WB_VIEW_SPECTRUM ? &steady : &content->pace;
}

#endif
