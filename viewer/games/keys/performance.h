/* A performance, or the keys game's part of a playthrough: it gives the judge the key events of the player,
 * the autopilot or a replay, and records them. */
#ifndef WB_VIEWER_GAMES_KEYS_PERFORMANCE_H
#define WB_VIEWER_GAMES_KEYS_PERFORMANCE_H

#include <assert.h>

#include "rules/keys/replay.h"
#include "viewer/playthrough.h"

typedef struct {
    wb_lanes lanes;
    wb_keys_judge judge; /* as far as play has reached */
    /* An event comes a frame or so after it happened, when the judge may have called its note a miss. So the
     * judge goes back to how the last event left it, and no result depends on the frames. */
    wb_keys_judge at_last_event;
    wb_key_events recording;
    int64_t changed_at[WB_MOST_LANES]; /* the time of each lane's last event */
    bool is_lit[WB_MOST_LANES];        /* its key is shown as down */

    wb_keys_replay playback;
    size_t played_events; /* of the playback */
} wb_performance;

static inline wb_performance *wb_performance_of(const wb_playthrough *game) {
    assert(wb_level_is_for(game->content->level, WB_KEYS_GAME));
    return game->state;
}

/* As wb_viewer_game has them. */
void *wb_performance_open(const wb_playthrough *game);
void wb_performance_close(void *state);
void wb_performance_start(wb_playthrough *game);
void wb_performance_advance(wb_playthrough *game, double clock, const wb_controls *controls);
void wb_performance_press(wb_playthrough *game, int lane, bool is_down, double clock);
void wb_performance_list_mistakes(const wb_playthrough *game, wb_mistakes *mistakes);
bool wb_performance_read_playback(wb_playthrough *game, json_t *json, wb_error *error);
json_t *wb_performance_replay_json(const wb_playthrough *game);

/* The newest is 0. NULL if there were not so many, or it is no longer kept. */
const wb_verdict *wb_recent_verdict(const wb_performance *performance, size_t back);
/* From a time of the rules to the picture's. It is negative for one that is still to come. */
double wb_seconds_since(const wb_playthrough *game, int64_t time);

#endif
