/* A playthrough, or one game in progress: the world, stepped up to the clock, and the recent past that the
 * picture needs. It knows nothing of windows or sound, so a render and a live game are the same. */
#ifndef WB_VIEWER_PLAYTHROUGH_H
#define WB_VIEWER_PLAYTHROUGH_H

#include "rules/ship/replay.h"
#include "viewer/content/content.h"

enum {
    WB_TRAIL_STEPS = 128, /* about half a second, which is longer than the ship's drawn trail */
    WB_MOST_BURSTS = 512, /* beyond this the oldest particles vanish early */
};

/* A source of particles. They follow from it as a function of time. */
typedef struct {
    wb_world_event event;
    double clock;
    bool is_exhaust; /* a puff behind a missile, for which only the event's position is set */
} wb_burst;

/* What the player's hands are doing. */
typedef struct {
    double stick;      /* from -1 to 1 */
    int key_direction; /* -1, 0 or 1 */
    double pointer_x;  /* where on the field the mouse is, or NAN if it is not steering */
    bool fire;
} wb_controls;

typedef struct {
    const wb_content *content;
    wb_world world;
    double time; /* of the picture, in the track; the world is stepped to it or just past it */

    /* In a level that loops, each lap has a world of its own, which takes over the ship and the score. */
    int64_t laps_done;
    int64_t steps_before_lap;
    wb_world previous_lap; /* as it ended; it knows which of its spawns are gone */
    wb_world first_lap;    /* as it ended; the recording stops there */

    bool autopilot;
    bool used_autopilot;       /* at any step since the start */
    const wb_replay *playback; /* gives the inputs, unless it is NULL */
    wb_replay recording;
    int key_held_steps;              /* how long a steering key has been down; negative for left */
    double trail[WB_TRAIL_STEPS];    /* a ring of the ship's x at recent steps */
    double camera_x;                 /* eases after the ship's x */
    double crashed_at;               /* the clock at the last crash, or -INFINITY */
    wb_burst bursts[WB_MOST_BURSTS]; /* a ring */
    size_t burst_count;              /* since the start, so it can pass WB_MOST_BURSTS */
} wb_playthrough;

/* Starts afresh at a time, or at the start of the playback if there is one. */
void wb_playthrough_start(wb_playthrough *game, const wb_content *content, double time);
/* Steps the world up to a clock, which in a loop runs on from lap to lap. `controls` may be NULL while the
 * autopilot or a playback steers. */
void wb_playthrough_advance(wb_playthrough *game, double clock, const wb_controls *controls);
/* Frees the recording. */
void wb_playthrough_free(wb_playthrough *game);

/* Of a loop, it saves the first lap. */
bool wb_playthrough_save_replay(const wb_playthrough *game, const char *path, wb_error *error);

/* The ship's x a little while ago, interpolated between the steps of the rules. */
double wb_playthrough_ship_x(const wb_playthrough *game, double seconds_ago);

static inline double wb_playthrough_lap_start(const wb_playthrough *game) {
    return (double)game->laps_done * wb_level_about(game->content->level)->duration;
}

/* The time of the picture, counted on from lap to lap. */
static inline double wb_playthrough_clock(const wb_playthrough *game) {
    return wb_playthrough_lap_start(game) + game->time;
}

/* Whether play goes round again at the track's end. A playback holds one lap. */
static inline bool wb_playthrough_loops(const wb_playthrough *game) {
    return wb_level_about(game->content->level)->loops && !game->playback;
}

/* How many of the ring's bursts are filled. */
static inline size_t wb_playthrough_kept_bursts(const wb_playthrough *game) {
    return game->burst_count < WB_MOST_BURSTS ? game->burst_count : WB_MOST_BURSTS;
}

#endif
