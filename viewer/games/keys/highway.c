#include "viewer/games/keys/highway.h"

#include <assert.h>

#include "base/numbers.h"
#include "level/bounds.h"
#include "viewer/draw/canvas.h"

/* Wider lanes would make the eye travel. Both are at the line, and the flat view has no distance to narrow
 * it. */
#define LEANING_LANE_WIDTH 190.0
#define FLAT_LANE_WIDTH 140.0
#define WIDEST_HIGHWAY 1120.0
#define WIDEST_FRAME_SHARE 0.84

#define ROOM_UNDER_LINE 200.0 /* for the receptors, the error bar and the timeline */
/* Where notes come into view, from the frame's top. If the score is over the highway, they start under it. */
#define FAR_END_TOP 30.0
#define FAR_END_TOP_UNDER_SCORE 150.0
#define SCORE_WIDTH 420.0
/* The far end's width over the line's. Narrower looks faster, and crowds the notes that are furthest off. */
#define FAR_END_SCALE 0.4

wb_highway wb_lay_out_highway(int lanes, const wb_draw_options *options) {
    assert(lanes > 0 && options->scroll_speed > 0);
    bool leans = options->view == WB_VIEW_TUNNEL;
    double units_per_pixel = WB_CANVAS_HEIGHT / WB_MIN(options->width, options->height);
    wb_highway highway = {
        .lanes = lanes,
        .is_colour_blind = options->is_colour_blind,
        .frame_width = options->width * units_per_pixel,
        .frame_height = options->height * units_per_pixel,
    };
    double widest = fmin(WIDEST_HIGHWAY, WIDEST_FRAME_SHARE * highway.frame_width);
    highway.lane_width = fmin(leans ? LEANING_LANE_WIDTH : FLAT_LANE_WIDTH, widest / lanes);
    highway.line = highway.frame_height - ROOM_UNDER_LINE;

    double far_scale = leans ? FAR_END_SCALE : 1;
    bool is_under_score = far_scale * lanes * highway.lane_width + 2 * SCORE_WIDTH > highway.frame_width;
    double height = highway.line - (is_under_score ? FAR_END_TOP_UNDER_SCORE : FAR_END_TOP);
    highway.lean = (1 - far_scale) / height;
    highway.far = height / far_scale;
    highway.near = -ROOM_UNDER_LINE / (1 + highway.lean * ROOM_UNDER_LINE);
    highway.speed = highway.far * options->scroll_speed / WB_USUAL_SCROLL;
    return highway;
}

enum { FINGERS = WB_MOST_LANES / 2 };

typedef struct {
    wb_colour thumb;
    wb_colour fingers[FINGERS]; /* from the index finger outward */
    wb_colour judgements[WB_JUDGEMENTS];
} keys_palette;

static const keys_palette usual_palette = {
    .thumb = {1, 0.62F, 0.06F, 1},
    .fingers = {{0.04F, 0.75F, 1, 1}, {1, 0.1F, 0.42F, 1}, {0.2F, 1, 0.25F, 1}, {0.55F, 0.35F, 1, 1}},
    .judgements =
        {
            [WB_PERFECT] = {1, 0.75F, 0.2F, 1},
            [WB_GREAT] = {0.15F, 1, 0.3F, 1},
            [WB_GOOD] = {0.12F, 0.55F, 1, 1},
            [WB_BAD] = {0.55F, 0.3F, 0.9F, 1},
            [WB_MISS] = {1, 0.09F, 0.09F, 1},
        },
};

/* Neighbours differ along blue and amber, or in lightness, and never only along red and green. */
static const keys_palette colour_blind_palette = {
    .thumb = {0.95F, 0.85F, 0.6F, 1},
    .fingers = {{0.04F, 0.45F, 1, 1}, {1, 0.36F, 0.01F, 1}, {0.85F, 0.9F, 1, 1}, {0.05F, 0.15F, 1, 1}},
    .judgements =
        {
            [WB_PERFECT] = {1, 1, 1, 1},
            [WB_GREAT] = {0.15F, 0.6F, 1, 1},
            [WB_GOOD] = {0.08F, 0.16F, 1, 1},
            [WB_BAD] = {1, 0.8F, 0.05F, 1},
            [WB_MISS] = {0.9F, 0.16F, 0.01F, 1},
        },
};

static const keys_palette *palette_for(bool is_colour_blind) {
    return is_colour_blind ? &colour_blind_palette : &usual_palette;
}

wb_colour wb_lane_colour(int lanes, int lane, bool is_colour_blind) {
    const keys_palette *palette = palette_for(is_colour_blind);
    int from_edge = WB_MIN(lane, lanes - 1 - lane);
    int finger = lanes / 2 - 1 - from_edge;
    assert(finger < FINGERS);
    return finger < 0 ? palette->thumb : palette->fingers[finger];
}

wb_colour wb_judgement_colour(wb_judgement judgement, bool is_colour_blind) {
    return palette_for(is_colour_blind)->judgements[judgement];
}
