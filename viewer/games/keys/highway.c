#include "viewer/games/keys/highway.h"

#include <assert.h>

#include "base/numbers.h"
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

wb_colour wb_lane_colour(int lanes, int lane) {
    static const wb_colour thumb = {1, 0.62F, 0.06F, 1};
    static const wb_colour fingers[] = {
        {0.04F, 0.75F, 1, 1},
        {1, 0.1F, 0.42F, 1},
        {0.2F, 1, 0.25F, 1},
        {0.55F, 0.35F, 1, 1},
    };
    int from_edge = WB_MIN(lane, lanes - 1 - lane);
    int finger = lanes / 2 - 1 - from_edge; /* 0 for the index finger */
    assert(finger < (int)(sizeof fingers / sizeof *fingers));
    return finger < 0 ? thumb : fingers[finger];
}

wb_colour wb_judgement_colour(wb_judgement judgement) {
    static const wb_colour colours[WB_JUDGEMENTS] = {
        [WB_PERFECT] = {1, 0.75F, 0.2F, 1}, [WB_GREAT] = {0.15F, 1, 0.3F, 1},
        [WB_GOOD] = {0.12F, 0.55F, 1, 1},   [WB_BAD] = {0.55F, 0.3F, 0.9F, 1},
        [WB_MISS] = {1, 0.09F, 0.09F, 1},
    };
    return colours[judgement];
}
