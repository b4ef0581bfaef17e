/* warpbeat replay */
#include "rules/ship/replay.h"
#include "cli/cli.h"
#include "rules/ship/step.h"

static bool play(const wb_arguments *arguments, const wb_level *level, const wb_replay *replay,
                 const char *path) {
    wb_world world;
    wb_world_events events;
    wb_world_start(&world, level, replay->seed, replay->first_step);
    while (world.step < replay->last_step)
        wb_world_step(&world, wb_replay_input(replay, &world), &events);
    if (!wb_output_json(arguments, wb_result_json(&world)))
        return false;
    if (wb_world_hash(&world) != replay->hash)
        return wb_fail(arguments->error, "%s: its inputs do not lead to the result that it records", path);
    return true;
}

static bool read_replay(const char *path, const wb_level *level, wb_replay *replay, wb_error *error) {
    json_t *json = wb_read_json_file(path, error);
    if (!json)
        return false;
    bool is_read = wb_replay_from_json(json, level, replay, error);
    json_decref(json);
    if (!is_read)
        return wb_fail_within(error, "%s", path);
    return true;
}

bool wb_replay_command(wb_arguments *arguments) {
    const char *path = arguments->operands.items[1];
    wb_level *level = wb_read_level_file(arguments->operands.items[0], arguments->error);
    if (!level)
        return false;
    wb_replay replay = {0};
    bool ok = read_replay(path, level, &replay, arguments->error) && play(arguments, level, &replay, path);
    WB_CLEAR(&replay.inputs);
    wb_level_free(level);
    return ok;
}
