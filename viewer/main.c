/* warpbeat-view, the program that `warpbeat play`, `render` and `looks` hand over to. */
#include <string.h>

#include "host/script/script.h"
#include "viewer/export/render.h"
#include "viewer/live/live.h"
#include "viewer/looks_command.h"
#include "viewer/play/play.h"

static bool fail_usage(wb_error *error) {
    return wb_fail_as(error, WB_ERROR_USAGE, "run this program as \"warpbeat play\" or \"warpbeat render\"");
}

static bool run_command(int count, char **words, wb_arguments *arguments, wb_error *error) {
    const char *command = count > 1 ? words[1] : "";
    if (strcmp(command, WB_SCRIPT_COMMAND) == 0)
        wb_run_script_child();
    bool is_play = strcmp(command, "play") == 0;
    bool is_render = strcmp(command, "render") == 0;
    bool is_looks = strcmp(command, "looks") == 0;
    if (!is_play && !is_render && !is_looks)
        return fail_usage(error);
    if (!wb_parse_arguments(words + 1, arguments, error))
        return false;
    if (is_looks)
        return wb_looks_command(arguments);
    if (wb_argument(arguments, "live"))
        return wb_live_command(arguments);
    if (is_play)
        return wb_play_command(arguments);
    if (arguments->operands.count == 0)
        return fail_usage(error);
    return wb_render_command(arguments);
}

int main(int count, char **words) {
    wb_error error;
    wb_arguments arguments = {0};
    bool ok = run_command(count, words, &arguments, &error);
    WB_CLEAR(&arguments.operands);
    if (!ok)
        return wb_exit_with(&error);
    return 0;
}
