/* warpbeat replay */
#include "rules/ship/replay.h"
#include "cli/cli.h"

bool wb_replay_command(wb_arguments *arguments) {
    wb_error *error = arguments->error;
    const char *path = arguments->operands.items[1];
    wb_level *level = wb_read_level_file(arguments->operands.items[0], error);
    json_t *json = level ? wb_read_json_file(path, error) : NULL;
    wb_replay replay = {0};
    bool ok = json && (wb_replay_from_json(json, level, &replay, error) || wb_fail_within(error, "%s", path));
    if (ok) {
        wb_world world;
        wb_world_events events;
        wb_world_start(&world, level, replay.seed, replay.first_step);
        while (world.step < replay.last_step)
            wb_world_step(&world, wb_replay_input(&replay, &world), &events);
        ok = wb_output_json(arguments, wb_result_json(&world)) &&
             (wb_world_hash(&world) == replay.hash ||
              wb_fail(error, "%s: its inputs do not lead to the result that it records", path));
    }
    free(replay.inputs.items);
    json_decref(json);
    wb_level_free(level);
    return ok;
}
