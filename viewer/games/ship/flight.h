/* A flight, or the ship game's part of a playthrough: the world, stepped up to the clock or just past it, and
 * the recent past that the picture needs. */
#ifndef WB_VIEWER_GAMES_SHIP_FLIGHT_H
#define WB_VIEWER_GAMES_SHIP_FLIGHT_H

#include <assert.h>

#include "rules/ship/replay.h"
#include "viewer/playthrough.h"

enum {
    WB_TRAIL_STEPS = 128, /* about half a second, which is longer than the ship's drawn trail */
    WB_MOST_BURSTS = 512, /* beyond this the oldest are missing from a still */
};

/* Something that has happened, for the look to make particles of. */
typedef struct {
    wb_world_event event;
    double clock;
    bool is_exhaust; /* a puff behind a missile, for which only the event's position is set */
} wb_burst;

typedef struct {
    wb_world world;

    /* In a level that loops, each lap has a world of its own, which takes over the ship and the score. */
    int64_t steps_before_lap;
    wb_world previous_lap; /* as it ended; it knows which of its spawns are gone */
    wb_world first_lap;    /* as it ended; the recording stops there */

    wb_replay playback;
    wb_replay recording;
    wb_mistakes mistakes;            /* of the first lap */
    int key_held_steps;              /* how long a steering key has been down; negative for left */
    double trail[WB_TRAIL_STEPS];    /* a ring of the ship's x at recent steps */
    wb_burst bursts[WB_MOST_BURSTS]; /* a ring */
    size_t burst_count;              /* since the start, so it can pass WB_MOST_BURSTS */
    size_t sounded_bursts;           /* how many of those have had their sound */
} wb_flight;

static inline wb_flight *wb_flight_of(const wb_playthrough *game) {
    assert(wb_level_is_for(game->content->level, WB_SHIP_GAME));
    return game->state;
}

/* As wb_viewer_game has them. */
void *wb_flight_open(const wb_playthrough *game);
void wb_flight_close(void *state);
void wb_flight_start(wb_playthrough *game);
void wb_flight_advance(wb_playthrough *game, double clock, const wb_controls *controls);
bool wb_flight_read_playback(wb_playthrough *game, json_t *json, wb_error *error);
json_t *wb_flight_replay_json(const wb_playthrough *game);

/* The ship's x a little while ago, interpolated between the steps of the rules. */
double wb_flight_ship_x(const wb_playthrough *game, double seconds_ago);

/* How many of the ring's bursts are filled. */
static inline size_t wb_flight_kept_bursts(const wb_flight *flight) {
    return flight->burst_count < WB_MOST_BURSTS ? flight->burst_count : WB_MOST_BURSTS;
}

#endif
