/* A replay: a seed and stamped inputs, as schemas/replay.schema.json has them. */
#ifndef WB_RULES_SHIP_REPLAY_H
#define WB_RULES_SHIP_REPLAY_H

#include "base/memory.h"
#include "rules/ship/world.h"

#define WB_REPLAY_FORMAT "warpbeat.replay"
enum { WB_REPLAY_VERSION = 1 };

typedef struct {
    double step; /* from this step on */
    wb_input input;
} wb_stamped_input;

typedef struct {
    uint64_t level, seed; /* `level` is a fingerprint of all that the rules read */
    int64_t first_step, last_step;
    uint64_t hash; /* of the world at the last step */
    WB_LIST(wb_stamped_input) inputs;
} wb_replay;

/* Starts recording from the world as it has just been started. */
void wb_replay_begin(wb_replay *replay, const wb_world *world);
/* Records the input of the step that the world is about to take. */
void wb_replay_record(wb_replay *replay, const wb_world *world, wb_input input);
/* The recording up to the world's present step, with its result. */
json_t *wb_replay_to_json(const wb_replay *replay, const wb_world *world);

/* Refuses a replay of another level. The caller clears the inputs. */
bool wb_replay_from_json(json_t *json, const wb_level *level, wb_replay *replay, wb_error *error);
wb_input wb_replay_input(const wb_replay *replay, const wb_world *world);

json_t *wb_result_json(const wb_world *world);

#endif
