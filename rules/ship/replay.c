#include "rules/ship/replay.h"

#include <assert.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "base/random.h"
#include "rules/replay.h"

/* A day of steps. It bounds the work that a replay file can ask for. */
#define LAST_STEP (86400.0 * WB_STEP_RATE)
/* The largest range of whole numbers that every JSON reader holds exactly. */
#define LARGEST_SEED 0x1p53
/* A fingerprint rounds each number to this many steps to a unit, so that its last bits do not matter. */
#define FINGERPRINT_STEPS 1e4

static uint64_t fingerprint(const wb_level *level) {
    uint64_t key = wb_key_text(0, level->info.track_id);
    for (size_t i = 0; i < level->spawn_count; i++) {
        const wb_spawn *spawn = &level->spawns[i];
        const double values[] = {spawn->time, spawn->appear, spawn->x, spawn->prototype->radius,
                                 spawn->prototype->role};
        for (size_t j = 0; j < WB_COUNT(values); j++)
            key = wb_key(key, (uint64_t)llround(values[j] * FINGERPRINT_STEPS));
    }
    return key;
}

void wb_replay_begin(wb_replay *replay, const wb_world *world) {
    replay->level_fingerprint = fingerprint(world->level);
    replay->seed = world->seed;
    replay->first_step = world->step;
    replay->inputs.count = 0;
}

/* The input that holds once this many changes have been made. */
static wb_input input_after(const wb_replay *replay, size_t changes) {
    assert(changes <= replay->inputs.count);
    if (changes == 0)
        return (wb_input){0};
    return replay->inputs.items[changes - 1].input;
}

void wb_replay_record(wb_replay *replay, const wb_world *world, wb_input input) {
    assert(world->step >= replay->first_step);
    wb_input last = input_after(replay, replay->inputs.count);
    if (last.steer != input.steer || last.fire != input.fire)
        WB_PUSH(&replay->inputs, (wb_input_change){.step = (double)world->step, .input = input});
}

wb_input wb_replay_input(const wb_replay *replay, const wb_world *world) {
    double next_step = (double)(world->step + 1);
    return input_after(replay, WB_FIRST_FROM(replay->inputs.items, replay->inputs.count, step, next_step));
}

json_t *wb_result_json(const wb_world *world) {
    const wb_scoreboard *scoreboard = &world->scoreboard;
    json_t *result = wb_must(json_object());
    wb_set_integer(result, "score", scoreboard->score);
    wb_set_integer(result, "collected", scoreboard->collected);
    wb_set_integer(result, "missed", scoreboard->missed);
    wb_set_integer(result, "hits", scoreboard->hits);
    wb_set_integer(result, "destroyed", scoreboard->destroyed);
    wb_set_integer(result, "close_calls", scoreboard->close_calls);
    wb_set_integer(result, "best_combo", scoreboard->best_combo);
    wb_set_hash(result, "hash", wb_world_hash(world));
    return result;
}

json_t *wb_replay_to_json(const wb_replay *replay, const wb_world *world) {
    json_t *inputs = wb_must(json_array());
    WB_EACH (change, &replay->inputs) {
        json_t *item =
            wb_json_pack("[Iii]", (json_int_t)change->step, change->input.steer, change->input.fire);
        json_array_append_new(inputs, item);
    }

    json_t *json = wb_json_pack("{ss si}", "format", WB_REPLAY_FORMAT, "version", WB_SHIP_REPLAY_VERSION);
    wb_set_hash(json, "level", replay->level_fingerprint);
    wb_set_integer(json, "seed", (json_int_t)replay->seed);
    wb_set_integer(json, "first_step", replay->first_step);
    wb_set_integer(json, "last_step", world->step);
    json_object_set_new(json, "result", wb_result_json(world));
    json_object_set_new(json, "inputs", inputs);
    return json;
}

/* Reads [step, steer, fire]. */
static wb_input_change read_input_change(const wb_json *item, double earliest_step) {
    wb_json step = wb_json_item(item, 0);
    wb_json steer = wb_json_item(item, 1);
    wb_json fire = wb_json_item(item, 2);
    wb_input_change change;
    change.step = (double)wb_json_whole(&step, NULL, earliest_step, LAST_STEP);
    change.input.steer = (int16_t)wb_json_whole(&steer, NULL, -WB_FULL_STEER, WB_FULL_STEER);
    change.input.fire = wb_json_whole(&fire, NULL, 0, 1) != 0;
    return change;
}

static void read_inputs(const wb_json *root, wb_replay *replay) {
    wb_json list = wb_json_member(root, "inputs");
    double earliest_step = -LAST_STEP;
    for (size_t i = 0; i < wb_json_length(&list, (size_t)LAST_STEP); i++) {
        wb_json item = wb_json_item(&list, i);
        wb_input_change change = read_input_change(&item, earliest_step);
        WB_PUSH(&replay->inputs, change);
        earliest_step = change.step;
    }
}

bool wb_replay_from_json(json_t *json, const wb_level *level, wb_replay *replay, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    wb_json result = wb_json_member(&root, "result");
    *replay = (wb_replay){0};
    if (!wb_check_replay_format(&root, WB_SHIP_GAME))
        return false;

    replay->level_fingerprint = wb_read_hash(&root, "level");
    replay->hash = wb_read_hash(&result, "hash");
    replay->seed = (uint64_t)wb_json_whole(&root, "seed", 0, LARGEST_SEED);
    replay->first_step = wb_json_whole(&root, "first_step", -LAST_STEP, LAST_STEP);
    replay->last_step = wb_json_whole(&root, "last_step", (double)replay->first_step, LAST_STEP);
    read_inputs(&root, replay);
    wb_check_replay_level(&root, fingerprint(level));
    return !reader.failed;
}
