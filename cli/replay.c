/* warpbeat replay */
#include "rules/keys/replay.h"
#include "cli/cli.h"
#include "rules/ship/replay.h"
#include "rules/ship/step.h"

typedef struct {
    json_t *result;
    bool is_as_recorded;
} outcome;

static bool play_ship(json_t *json, const wb_level *level, outcome *played, wb_error *error) {
    wb_replay replay;
    bool ok = wb_replay_from_json(json, level, &replay, error);
    if (ok) {
        wb_world world;
        wb_world_events events;
        wb_world_start(&world, level, replay.seed, replay.first_step);
        while (world.step < replay.last_step)
            wb_world_step(&world, wb_replay_input(&replay, &world), &events);
        played->result = wb_result_json(&world);
        played->is_as_recorded = wb_world_hash(&world) == replay.hash;
    }
    WB_CLEAR(&replay.inputs);
    return ok;
}

static bool play_keys(json_t *json, const wb_level *level, outcome *played, wb_error *error) {
    wb_keys_replay replay;
    bool ok = wb_keys_replay_from_json(json, level, &replay, error);
    if (ok) {
        wb_keys_score score = wb_keys_replay_score(&replay, level);
        played->result = wb_keys_result_json(&score);
        played->is_as_recorded = json_equal(played->result, json_object_get(json, "result"));
    }
    WB_CLEAR(&replay.events);
    return ok;
}

static bool play(json_t *json, const wb_level *level, outcome *played, wb_error *error) {
    if (wb_level_is_for(level, WB_SHIP_GAME))
        return play_ship(json, level, played, error);
    if (wb_level_is_for(level, WB_KEYS_GAME))
        return play_keys(json, level, played, error);
    return wb_fail(error, "the level is for the %s game, which has no player and no replays",
                   level->info.game);
}

static bool verify(const wb_arguments *arguments, const wb_level *level, const char *path) {
    json_t *json = wb_read_json_file(path, arguments->error);
    if (!json)
        return false;
    outcome played = {0};
    bool is_played = play(json, level, &played, arguments->error);
    json_decref(json);
    if (!is_played)
        return wb_fail_within(arguments->error, "%s", path);
    if (!wb_output_json(arguments, played.result))
        return false;
    if (!played.is_as_recorded)
        return wb_fail(arguments->error, "%s: its inputs do not lead to the result that it records", path);
    return true;
}

bool wb_replay_command(wb_arguments *arguments) {
    wb_level *level = wb_read_level_file(arguments->operands.items[0], arguments->error);
    if (!level)
        return false;
    bool ok = verify(arguments, level, arguments->operands.items[1]);
    wb_level_free(level);
    return ok;
}
