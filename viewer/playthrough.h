/* A playthrough, or one game in progress, whichever game the level is for. It knows nothing of windows or
 * sound, so a render and a live game are the same. */
#ifndef WB_VIEWER_PLAYTHROUGH_H
#define WB_VIEWER_PLAYTHROUGH_H

#include "viewer/content/content.h"
#include "viewer/game.h"

/* What the camera follows. In a game that has no ship it stays in the middle. */
typedef struct {
    double x;
    double camera_x;   /* eases after x */
    double crashed_at; /* the clock at the last crash, or -INFINITY */
} wb_focus;

struct wb_playthrough {
    const wb_content *content;
    const wb_viewer_game *kind;
    void *state; /* the kind's own */

    double started_at; /* in the track */
    double time;       /* of the picture, in the track */
    int64_t laps_done;
    double reached; /* the furthest clock so far. During a lead-in the picture is behind it. */
    wb_focus focus;

    bool autopilot;
    bool used_autopilot;   /* at any time since the start */
    bool lost_its_start;   /* the level changed under a run, which went on as this one */
    bool has_playback;     /* a replay gives the inputs */
    double playback_start; /* in the track */
    bool playback_ended;

    const wb_playthrough *ghost; /* the player's best run, played up to the same clock; or NULL */
};

/* Makes it a playthrough of this content, with no playback. It must be zeroed or open, and then be started.
 */
void wb_playthrough_open(wb_playthrough *game, const wb_viewer_game *kind, const wb_content *content);
/* Accepts a zeroed one. */
void wb_playthrough_close(wb_playthrough *game);

/* Starts afresh at a time, or at the start of the playback if there is one. */
void wb_playthrough_start(wb_playthrough *game, double time);
/* Plays up to a clock, which in a loop runs on from lap to lap. `controls` may be NULL while the autopilot or
 * a playback plays. */
void wb_playthrough_advance(wb_playthrough *game, double clock, const wb_controls *controls);
/* Takes the picture back to the start of the game's lead-in, if a person is playing. Nothing is undone. */
void wb_playthrough_lead_in(wb_playthrough *game);
/* Sets the time and the laps, for a game whose rules need not stop at a loop's seam. */
void wb_playthrough_set_clock(wb_playthrough *game, double clock);

/* Fails if the game has no replays. */
bool wb_playthrough_check_replays(const wb_playthrough *game, wb_error *error);
bool wb_playthrough_load_playback(wb_playthrough *game, const char *path, wb_error *error);
/* Takes a replay of a level that is known to play alike, though it may have been made from another file. */
bool wb_playthrough_adopt_playback(wb_playthrough *game, json_t *replay, wb_error *error);
/* Takes up a run in its first lap, on a level that plays alike, by playing its inputs again. It must have
 * just been opened. Returns false if it cannot, and must then be started. */
bool wb_playthrough_carry_on(wb_playthrough *game, const wb_playthrough *earlier);
bool wb_playthrough_save_replay(const wb_playthrough *game, const char *path, wb_error *error);

static inline double wb_playthrough_lap_start(const wb_playthrough *game) {
    return (double)game->laps_done * wb_level_about(game->content->level)->duration;
}

/* The time of the picture, counted on from lap to lap. */
static inline double wb_playthrough_clock(const wb_playthrough *game) {
    return wb_playthrough_lap_start(game) + game->time;
}

/* Whether play goes round again at the track's end. */
static inline bool wb_playthrough_loops(const wb_playthrough *game) {
    bool holds_one_lap = game->has_playback && !game->kind->records_every_lap;
    return wb_level_about(game->content->level)->loops && !holds_one_lap;
}

/* Whether a person is at the controls. */
static inline bool wb_playthrough_is_live(const wb_playthrough *game) {
    return !game->autopilot && !game->has_playback;
}

static inline bool wb_playthrough_is_leading_in(const wb_playthrough *game) {
    return wb_playthrough_clock(game) < game->reached;
}

/* The time in the track that play has come to, or that a lead-in is leading to. */
double wb_playthrough_place(const wb_playthrough *game);

#endif
