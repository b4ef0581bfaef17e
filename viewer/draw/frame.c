/* Every value is a function of the game's clock, with no memory of earlier frames. So the picture is the same
 * after a seek and at any frame rate. */
#include "viewer/draw/frame.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "viewer/content/laps.h"
#include "viewer/draw/camera.h"
#include "viewer/draw/palette.h"

static_assert(sizeof(wb_frame_uniforms) == 14 * sizeof(float[4]), "the shaders' block is 14 vec4s");

/* Intensity is read as often as a level holds it, and averaged over a second on each side. */
#define INTENSITY_STEP_SECONDS 0.25
enum { SMOOTHING_STEPS = 4 };

/* The streaks' speed in drawn depth a second: in silence, and what full intensity adds. */
#define STREAK_BASE_SPEED 1.5
#define STREAK_INTENSITY_SPEED 7.0
/* Their travel wraps here, so that it stays precise as a float. It is a multiple of the shaders' periods. */
#define STREAK_TRAVEL_PERIOD 4096.0

/* How far the tunnel curves, as offset over depth squared: in silence, and what full intensity adds. */
#define BASE_BEND 0.004
#define INTENSITY_BEND 0.012
#define CALM_BEND_SHARE 0.4
/* It swings from side to side in this many beats, and up and down in that many, so it seldom repeats. */
#define SIDE_SWING_BEATS 16
#define VERTICAL_SWING_BEATS 24
/* Shares of the bend. It mostly curves upward, which keeps the floor ahead in sight. */
#define MEAN_RISE 0.35
#define RISE_SWING 0.55

/* The rates at which the pulses die away, in e-folds a second. */
#define KICK_DECAY 7.0
#define SNARE_DECAY 9.0
#define CRASH_DECAY 3.5

static double smoothed_intensity(const wb_level *level, double clock) {
    double mean = 0;
    for (int i = -SMOOTHING_STEPS; i <= SMOOTHING_STEPS; i++) {
        double time = wb_time_in_lap(level, clock + i * INTENSITY_STEP_SECONDS);
        double intensity = wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time);
        mean += intensity / (2 * SMOOTHING_STEPS + 1);
    }
    return mean;
}

/* How far the streaks have flown. They speed up with the square of intensity, so this is its integral. */
static double streak_travel(const wb_level *level, double time) {
    double end = fmin(time, wb_level_about(level)->duration);
    double integral = 0;
    for (int i = 0; i * INTENSITY_STEP_SECONDS < end; i++) {
        double start = i * INTENSITY_STEP_SECONDS;
        double intensity = wb_level_envelope(level, WB_ENVELOPE_INTENSITY, start);
        integral += intensity * intensity * fmin(end - start, INTENSITY_STEP_SECONDS);
    }
    return STREAK_BASE_SPEED * time + STREAK_INTENSITY_SPEED * integral;
}

static void set_flow(wb_frame_uniforms *uniforms, const wb_playthrough *game, wb_view view) {
    const wb_content *content = game->content;
    double clock = wb_playthrough_clock(game);
    double row = wb_pace_travel(wb_pace_of_view(content, view), clock) * WB_SLOW_RATE;
    double travel = wb_count_over_laps(content->level, clock, streak_travel);
    uniforms->flow.music_row = (float)(row - WB_MUSIC_ROWS * floor(row / WB_MUSIC_ROWS));
    uniforms->flow.rows_per_depth = (float)(WB_SLOW_RATE / (WB_DRAWN_DEPTH * content->pace.typical_speed));
    uniforms->flow.streak_travel = (float)fmod(travel, STREAK_TRAVEL_PERIOD);
    uniforms->flow.is_tunnel = view == WB_VIEW_TUNNEL;
}

/* The phase of a swing that takes `beats` each way. In a loop it runs on across the seam. */
static double swing_phase(const wb_playthrough *game, int beats) {
    double count = wb_count_over_laps(game->content->level, wb_playthrough_clock(game), wb_level_beats);
    return count * M_PI / beats;
}

static void set_bend(wb_frame_uniforms *uniforms, const wb_playthrough *game, bool calm, double intensity) {
    double bend = BASE_BEND + INTENSITY_BEND * intensity;
    if (calm)
        bend *= CALM_BEND_SHARE;
    double side_phase = swing_phase(game, SIDE_SWING_BEATS);
    double vertical_phase = swing_phase(game, VERTICAL_SWING_BEATS) + 1;
    uniforms->bend.x = (float)(bend * sin(side_phase));
    uniforms->bend.y = (float)(bend * (MEAN_RISE + RISE_SWING * sin(vertical_phase)));
    uniforms->bend.intensity = (float)intensity;
    uniforms->bend.ship_x = (float)game->focus.x;
}

/* Early in a lap, the last hit may be the previous lap's. */
static double since_hit(const wb_playthrough *game, wb_drum_hit drum) {
    const wb_level *level = game->content->level;
    double seconds = wb_level_since_hit(level, drum, game->time);
    if (isinf(seconds) && game->laps_done > 0)
        return wb_level_since_hit(level, drum, wb_level_about(level)->duration + game->time);
    return seconds;
}

static void set_pulses(wb_frame_uniforms *uniforms, const wb_playthrough *game) {
    const wb_level *level = game->content->level;
    double since_crash = fmax(wb_playthrough_clock(game) - game->focus.crashed_at, 0);
    uniforms->pulse.kick = (float)exp(-KICK_DECAY * since_hit(game, WB_HIT_KICK));
    uniforms->pulse.snare = (float)exp(-SNARE_DECAY * since_hit(game, WB_HIT_SNARE));
    uniforms->pulse.crash = (float)exp(-CRASH_DECAY * since_crash);
    uniforms->pulse.has_beats = wb_level_about(level)->has_pulse;
}

wb_frame_uniforms wb_make_frame_uniforms(const wb_playthrough *game, const wb_draw_options *options,
                                         double dimming) {
    assert(dimming >= 0 && dimming <= 1);
    const wb_level *level = game->content->level;
    double intensity = smoothed_intensity(level, game->time);
    wb_palette palette = wb_palette_at(level, game->time);
    wb_frame_uniforms uniforms = {
        .light.is_visible = options->view == WB_VIEW_TUNNEL && !game->kind->covers_tunnel_end,
        .light.dimming = (float)dimming,
        .picture.width = (float)options->width,
        .picture.height = (float)options->height,
        .picture.is_high_quality = !options->low_quality,
        .picture.spectrum_ceiling = (float)((double)game->content->song->ceiling / UINT8_MAX),
        .tint = palette.tint,
        .accent = palette.accent,
    };
    set_flow(&uniforms, game, options->view);
    set_bend(&uniforms, game, options->calm, intensity);
    set_pulses(&uniforms, game);
    wb_aim_camera(game, options, intensity, &uniforms);
    return uniforms;
}
