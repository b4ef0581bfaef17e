#include "rules/replay.h"

#include <inttypes.h>

#include "base/memory.h"
#include "level/model.h"

bool wb_check_replay_format(const wb_json *root, const char *game) {
    if (!wb_json_check_format(root, WB_REPLAY_FORMAT, WB_REPLAY_VERSION))
        return false;
    const char *recorded = wb_json_text_or(root, "game", WB_SHIP_GAME);
    if (strcmp(recorded, game) != 0)
        wb_json_fail(root, "is a replay of the %.40s game, and the level is for the %s game", recorded, game);
    return !root->reader->failed;
}

void wb_check_replay_level(const wb_json *root, uint64_t fingerprint) {
    if (wb_read_hash(root, "level") != fingerprint)
        wb_json_fail(root, "was recorded on another level; give the same track, recipe, difficulty and seed");
}

void wb_set_hash(json_t *object, const char *key, uint64_t hash) {
    json_object_set_new(object, key, wb_must(json_sprintf("%016" PRIx64, hash)));
}

uint64_t wb_read_hash(const wb_json *object, const char *key) {
    return strtoull(wb_json_text(object, key), NULL, 16);
}

void wb_set_integer(json_t *object, const char *key, json_int_t value) {
    json_object_set_new(object, key, wb_must(json_integer(value)));
}
