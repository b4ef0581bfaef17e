#include "rules/ship/replay.h"

#include <inttypes.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "base/random.h"

#define LAST_STEP (86400.0 * WB_STEP_RATE)

static uint64_t fingerprint(const wb_level *level) {
    uint64_t key = wb_key_text(0, level->info.track_id);
    for (const wb_spawn *spawn = level->spawns; spawn < level->spawns + level->spawn_count; spawn++) {
        const double values[] = {spawn->time, spawn->appear, spawn->x, spawn->prototype->radius,
                                 spawn->prototype->role};
        for (size_t i = 0; i < WB_COUNT(values); i++)
            key = wb_key(key, (uint64_t)llround(values[i] * 1e4));
    }
    return key;
}

void wb_replay_begin(wb_replay *replay, const wb_world *world) {
    replay->level = fingerprint(world->level), replay->seed = world->seed;
    replay->first_step = world->step;
    replay->inputs.count = 0;
}

void wb_replay_record(wb_replay *replay, const wb_world *world, wb_input input) {
    wb_input last =
        replay->inputs.count ? replay->inputs.items[replay->inputs.count - 1].input : (wb_input){0};
    if (last.steer != input.steer || last.fire != input.fire)
        WB_PUSH(&replay->inputs, (wb_stamped_input){(double)world->step, input});
}

wb_input wb_replay_input(const wb_replay *replay, const wb_world *world) {
    size_t after = WB_FIRST_FROM(replay->inputs.items, replay->inputs.count, step, (double)world->step + 0.5);
    return after ? replay->inputs.items[after - 1].input : (wb_input){0};
}

json_t *wb_result_json(const wb_world *world) {
    const wb_tally *tally = &world->tally;
    return wb_json_pack("{sI si si si si si si so}", "score", (json_int_t)tally->score, "collected",
                        tally->collected, "missed", tally->missed, "hits", tally->hits, "destroyed",
                        tally->destroyed, "close_calls", tally->close_calls, "best_combo", tally->best_combo,
                        "hash", json_sprintf("%016" PRIx64, wb_world_hash(world)));
}

json_t *wb_replay_to_json(const wb_replay *replay, const wb_world *world) {
    json_t *inputs = json_array();
    WB_EACH (stamped, &replay->inputs)
        json_array_append_new(inputs, wb_json_pack("[Iii]", (json_int_t)stamped->step, stamped->input.steer,
                                                   stamped->input.fire));
    return wb_json_pack("{ss si so sI sI sI so so}", "format", WB_REPLAY_FORMAT, "version", WB_REPLAY_VERSION,
                        "level", json_sprintf("%016" PRIx64, replay->level), "seed", (json_int_t)replay->seed,
                        "first_step", (json_int_t)replay->first_step, "last_step", (json_int_t)world->step,
                        "result", wb_result_json(world), "inputs", inputs);
}

bool wb_replay_from_json(json_t *json, const wb_level *level, wb_replay *replay, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader), list = wb_json_member(&root, "inputs"),
            result = wb_json_member(&root, "result");
    *replay = (wb_replay){0};
    if (!wb_json_check_format(&root, WB_REPLAY_FORMAT, WB_REPLAY_VERSION))
        return false;
    replay->level = strtoull(wb_json_text(&root, "level"), NULL, 16);
    replay->hash = strtoull(wb_json_text(&result, "hash"), NULL, 16);
    replay->seed = (uint64_t)wb_json_whole(&root, "seed", 0, 0x1p53);
    replay->first_step = wb_json_whole(&root, "first_step", -LAST_STEP, LAST_STEP);
    replay->last_step = wb_json_whole(&root, "last_step", (double)replay->first_step, LAST_STEP);
    for (size_t i = 0; i < wb_json_length(&list, (size_t)LAST_STEP); i++) {
        wb_json item = wb_json_item(&list, i), step = wb_json_item(&item, 0), steer = wb_json_item(&item, 1),
                fire = wb_json_item(&item, 2);
        wb_stamped_input stamped = {
            .step = (double)wb_json_whole(&step, NULL, i ? replay->inputs.items[i - 1].step : -LAST_STEP,
                                          LAST_STEP)};
        stamped.input.steer = (int16_t)wb_json_whole(&steer, NULL, -WB_FULL_STEER, WB_FULL_STEER);
        stamped.input.fire = wb_json_whole(&fire, NULL, 0, 1);
        WB_PUSH(&replay->inputs, stamped);
    }
    if (replay->level != fingerprint(level))
        wb_json_fail(&root,
                     "was recorded on another level; give the same track, recipe, difficulty and seed");
    return !reader.failed;
}
