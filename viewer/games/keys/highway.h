/* The highway is the strip of lanes down which the notes come. It leans away in the tunnel view, and is flat
 * in the field view. Its units are those of the canvas's usual frame. x runs right from its
 * middle, and y runs away from the line on which notes are hit. */
#ifndef WB_VIEWER_GAMES_KEYS_HIGHWAY_H
#define WB_VIEWER_GAMES_KEYS_HIGHWAY_H

#include "rules/keys/score.h"
#include "viewer/draw/colour.h"
#include "viewer/view.h"

/* A receptor, which stands for a lane's key, lies between these two. */
#define WB_RECEPTOR_FAR_Y (-20.0)
#define WB_RECEPTOR_NEAR_Y (-84.0)

typedef struct {
    int lanes;
    bool is_colour_blind;
    double lane_width;
    double frame_width, frame_height;
    double line;      /* how far down the frame the line is */
    double lean;      /* things at y are smaller by 1 + lean * y */
    double near, far; /* the y of its ends */
    double speed;     /* of the notes, in y a second */
} wb_highway;

wb_highway wb_lay_out_highway(int lanes, const wb_draw_options *options);

/* How many times smaller things are at y than on the line. */
static inline double wb_highway_shrink(const wb_highway *highway, double y) {
    return 1 + highway->lean * y;
}

/* The x of a lane's middle. */
static inline double wb_lane_x(const wb_highway *highway, int lane) {
    return (lane + 0.5 - highway->lanes / 2.0) * highway->lane_width;
}

/* Both are in linear light. The two hands' colours mirror each other. */
wb_colour wb_lane_colour(int lanes, int lane, bool is_colour_blind);
wb_colour wb_judgement_colour(wb_judgement judgement, bool is_colour_blind);

#endif
