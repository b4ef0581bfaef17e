/* What the parts of the HUD share: its state, its layout and its colours. In this folder a bare number is a
 * place or a size on the canvas, or an opacity. */
#ifndef WB_VIEWER_HUD_OVERLAY_H
#define WB_VIEWER_HUD_OVERLAY_H

#include "viewer/draw/canvas.h"
#include "viewer/playthrough.h"
#include "viewer/saved/bindings.h"
#include "viewer/view.h"

enum { WB_CALIBRATION_TAPS = 12 }; /* enough that a few stray ones do not move the median */

struct wb_overlay {
    wb_screen screen;
    bool interactive; /* it is `play`, not `render` */
    bool showing_timeline;
    bool hearing_eq;
    bool is_practising;
    wb_interval loop;    /* in seconds; empty if nothing loops */
    const char *notice;  /* shown briefly; may be NULL */
    const char *problem; /* why a reload failed, shown until one succeeds; may be NULL */
    double start;        /* the clock at which the video or the passage starts */
    double fps;          /* 0 to hide it */
    double latency;      /* of the sound, in seconds */
    double tap_delays[WB_CALIBRATION_TAPS];
    int tap_count;
    bool uses_gamepad; /* the player last touched one, so hints name its buttons */
    char control_names[WB_MOST_LANES][WB_KEY_NAME_SIZE]; /* of the level's controls, on that device */
};

/* The set of controls that a level is played with. */
static inline int wb_control_set(const wb_level *level) {
    int lanes = wb_level_about(level)->lanes;
    return lanes > 0 ? lanes : WB_SHIP_SET;
}

void wb_name_controls(wb_overlay *overlay, const wb_bindings *bindings, const wb_level *level);

static inline bool wb_is_looping(const wb_overlay *overlay) {
    return overlay->loop.high > overlay->loop.low;
}

bool wb_shows_timeline(const wb_overlay *overlay, wb_view view);

/* A seek to a bar line or a section's start may land a rounding error short of it. A time is moved by this
 * much before asking which bar or section it is in. */
#define WB_BOUNDARY_MARGIN_SECONDS 1e-3

#define WB_HUD_MARGIN 60.0 /* at each side of a frame */

/* What a frame has between its margins. */
static inline wb_rectangle wb_within_margins(wb_rectangle frame) {
    return (wb_rectangle){frame.x + WB_HUD_MARGIN, frame.y, frame.width - 2 * WB_HUD_MARGIN, frame.height};
}

static inline wb_colour wb_white(double opacity) {
    return (wb_colour){0.93F, 0.96F, 1, (float)opacity};
}

static inline wb_colour wb_black(double opacity) {
    return (wb_colour){0.015F, 0.02F, 0.05F, (float)opacity};
}

static inline wb_colour wb_gold(double opacity) {
    return (wb_colour){1, 0.8F, 0.3F, (float)opacity};
}

static inline wb_colour wb_pale_red(double opacity) {
    return (wb_colour){1, 0.6F, 0.55F, (float)opacity};
}

static inline wb_colour wb_peak_colour(double opacity) {
    return (wb_colour){0.35F, 1, 0.95F, (float)opacity};
}

/* A linear colour of the scene, with the gamma that the canvas needs to look the same. */
wb_colour wb_display_colour(wb_colour linear, double opacity);
/* The accent of the section that is playing. */
wb_colour wb_hud_accent(const wb_playthrough *game);

/* How far through the level a time is, from 0 to 1. */
double wb_share_of_level(const wb_level *level, double time);
/* The tempo, to two decimals. */
double wb_shown_bpm(const wb_level *level);

typedef struct {
    char text[24];
} wb_clock_text;

/* Such as "3:07" or "1:02:45". */
wb_clock_text wb_format_clock(double seconds);

enum { WB_SCORE_TEXT_SIZE = 32 };
/* Writes the score with commas between its thousands. */
void wb_format_score(long long score, char text[WB_SCORE_TEXT_SIZE]);

#endif
