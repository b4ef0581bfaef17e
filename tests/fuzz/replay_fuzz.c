/* Fuzzes the reader of the keys game's replays, and the rules with whatever it accepts. */
#include "rules/keys/replay.h"
#include "tests/fuzz/fuzz.h"
#include "tests/level/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static wb_level *level;
    if (!level)
        level = load_level("tests/rules/keys.level.json");
    wb_error error;
    json_t *json = wb_json_parse((const char *)bytes, size, &error);
    if (!json)
        return 0;
    wb_keys_replay replay;
    if (wb_keys_replay_from_json(json, level, &replay, &error)) {
        wb_keys_score score = wb_keys_replay_score(&replay, level);
        if (score.score < 0 || wb_keys_accuracy(&score) > 10000 || score.hits > (int64_t)replay.events.count)
            report_finding("the score is one that no game can have");
    }
    WB_CLEAR(&replay.events);
    json_decref(json);
    return 0;
}
