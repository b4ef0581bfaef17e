/* A replay: a seed and each change of input, as schemas/replay.schema.json has them. The rules are
 * deterministic, so these are enough to play a game again. */
#ifndef WB_RULES_SHIP_REPLAY_H
#define WB_RULES_SHIP_REPLAY_H

#include "base/memory.h"
#include "rules/ship/world.h"

typedef struct {
    double step; /* from this step on */
    wb_input input;
} wb_input_change;

typedef struct {
    uint64_t level_fingerprint; /* tells the level that it was recorded on from others */
    uint64_t seed;
    int64_t first_step;
    int64_t last_step;
    uint64_t hash;                   /* of the world at the last step */
    WB_LIST(wb_input_change) inputs; /* in order of step */
} wb_replay;

/* Starts recording from the world as it has just been started. */
void wb_replay_begin(wb_replay *replay, const wb_world *world);
/* Records the input of the step that the world is about to take. */
void wb_replay_record(wb_replay *replay, const wb_world *world, wb_input input);
/* The recording up to the world's present step, with its result. */
json_t *wb_replay_to_json(const wb_replay *replay, const wb_world *world);

/* Refuses a replay of another level. The caller clears the inputs. */
bool wb_replay_from_json(json_t *json, const wb_level *level, wb_replay *replay, wb_error *error);
/* The input for the step that the world is about to take. */
wb_input wb_replay_input(const wb_replay *replay, const wb_world *world);

/* The world's scoreboard and hash, as a replay's "result". */
json_t *wb_result_json(const wb_world *world);

#endif
