#include "viewer/setup.h"

#include <stdio.h>
#include <string.h>

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 8192 };

wb_setup wb_read_setup(wb_arguments *arguments) {
    wb_setup setup = {.order = {.request = wb_request_from(arguments),
                                .source = arguments->operands.items[0],
                                .level_file = wb_argument(arguments, "level")}};
    const char *size = wb_argument(arguments, "size");
    char *end = "";
    long width = size ? strtol(size, &end, 10) : 1280, height = !size         ? 720
                                                                : *end == 'x' ? strtol(end + 1, &end, 10)
                                                                              : 0;
    if (*end || width < SMALLEST_SIDE || height < SMALLEST_SIDE || width > LARGEST_SIDE ||
        height > LARGEST_SIDE)
        wb_arguments_fail(arguments, "--size must be like 1920x1080, with sides from %d to %d", SMALLEST_SIDE,
                          LARGEST_SIDE);
    setup.look =
        (wb_look){.width = (int)width, .height = (int)height, .calm = wb_argument(arguments, "calm") != NULL};
    setup.look.view = (wb_view)wb_choice_argument(arguments, "view", wb_view_names, WB_VIEW_TUNNEL);
    setup.look.low_quality =
        wb_choice_argument(arguments, "quality", (const char *[]){"high", "low", NULL}, 0);
    setup.from = wb_time_argument(arguments, "from");
    setup.to = wb_time_argument(arguments, "to");
    setup.replay = wb_argument(arguments, "replay");
    return setup;
}

double wb_seconds_in(const wb_stage *stage, wb_when when, double fallback) {
    return !when.unit                ? fallback
           : when.unit == WB_SECONDS ? when.value
                                     : wb_level_seconds(stage->level, (wb_position){when.bar, when.value});
}

bool wb_load_playback(const wb_setup *setup, const wb_stage *stage, wb_replay *replay, wb_game *game,
                      wb_error *error) {
    if (!setup->replay)
        return true;
    json_t *json = wb_read_json_file(setup->replay, error);
    bool ok = json && (wb_replay_from_json(json, stage->level, replay, error) ||
                       wb_fail_within(error, "%s", setup->replay));
    game->playback = replay;
    json_decref(json);
    return ok;
}

void wb_check_level_fits(const wb_setup *setup, const wb_stage *stage) {
    if (setup->order.level_file &&
        strcmp(wb_level_about(stage->level)->track_id, stage->music.analysis.track.id) != 0)
        fprintf(stderr,
                "warpbeat: warning: %s was made from another file than %s, so it may not match the music\n",
                setup->order.level_file, setup->order.source);
}
