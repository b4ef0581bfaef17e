/* A game in progress: the world, stepped up to the clock, and what the picture remembers of it. It knows
 * nothing of windows or sound, so a render and a live game are the same. */
#ifndef WB_VIEWER_GAME_H
#define WB_VIEWER_GAME_H

#include "rules/ship/replay.h"
#include "viewer/content/stage.h"

enum { WB_TRAIL_STEPS = 128, WB_MOST_BURSTS = 512 };

typedef enum { WB_VIEW_TUNNEL, WB_VIEW_FIELD, WB_VIEW_SPECTRUM } wb_view;
typedef enum {
    WB_SCREEN_PLAY,
    WB_SCREEN_TITLE,
    WB_SCREEN_PAUSE,
    WB_SCREEN_RESULTS,
    WB_SCREEN_HELP,
    WB_SCREEN_CALIBRATE
} wb_screen;
extern const char *const wb_view_names[], *const wb_screen_names[];

/* Something that happened, from which particles follow as a function of time. */
typedef struct {
    wb_world_event what;
    double time;
    bool exhaust; /* a puff behind a missile, not a happening */
} wb_burst;

/* What the player's hands are doing. */
typedef struct {
    double axis;    /* of a stick, from -1 to 1 */
    int keys;       /* -1, 0 or 1 */
    double pointer; /* where on the field the mouse is, or NAN if it is not steering */
    bool fire;
} wb_controls;

typedef struct {
    const wb_stage *stage;
    wb_world world;
    double time;
    bool autopilot, assisted; /* the second stays set once the first has been */
    const wb_replay *playback;
    wb_replay recording;
    int held_steps;               /* of a steering key */
    double trail[WB_TRAIL_STEPS]; /* the ship's x at recent steps */
    double followed;              /* the x that the camera has eased to */
    double crashed_at;
    wb_burst bursts[WB_MOST_BURSTS];
    size_t burst_count; /* ever; the ring keeps the last */
} wb_game;

/* Starts afresh at a time, or at the start of a playback. */
void wb_game_start(wb_game *game, const wb_stage *stage, double time);
void wb_game_advance(wb_game *game, double time, const wb_controls *controls);

bool wb_game_save_replay(const wb_game *game, const char *path, wb_error *error);

/* The ship's x a little while ago, between the steps of the rules. */
double wb_game_ship(const wb_game *game, double seconds_ago);

#endif
