/* A replay of the keys game: where it started and ended, and each key event, as schemas/replay.schema.json
 * has them. */
#ifndef WB_RULES_KEYS_REPLAY_H
#define WB_RULES_KEYS_REPLAY_H

#include "rules/keys/judge.h"

typedef WB_LIST(wb_key_event) wb_key_events;

typedef struct {
    int64_t start;
    int64_t end;
    wb_key_events events; /* in order of time, and none after the end */
} wb_keys_replay;

/* The game so far: the judge has been given these events, and no others. */
json_t *wb_keys_replay_to_json(const wb_level *level, const wb_keys_judge *judge,
                               const wb_key_events *events);
/* Refuses a replay of another level. The caller clears the events. */
bool wb_keys_replay_from_json(json_t *json, const wb_level *level, wb_keys_replay *replay, wb_error *error);

/* Plays it from its start to its end. */
wb_keys_score wb_keys_replay_score(const wb_keys_replay *replay, const wb_level *level);
/* A replay's "result". */
json_t *wb_keys_result_json(const wb_keys_score *score);

#endif
