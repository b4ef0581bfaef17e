/* warpbeat-view, which `warpbeat play` and `warpbeat render` become. */
#include <stdio.h>

#include "host/script/script.h"
#include "viewer/export/render.h"
#include "viewer/play/play.h"

int main(int count, char **words) {
    if (count > 1 && !strcmp(words[1], WB_SCRIPT_COMMAND))
        wb_be_script_child();
    int command = count > 1 ? wb_word_index(words[1], (const char *[]){"play", "render", NULL}) : -1;
    wb_error error;
    wb_arguments arguments = {0};
    bool ok = command >= 0 && wb_parse_arguments(words + 1, &arguments, &error);
    if (command < 0 || (ok && !arguments.operands.count))
        ok = wb_fail_as(&error, WB_ERROR_USAGE,
                        "run this program as \"warpbeat play\" or \"warpbeat render\"");
    ok = ok && (command ? wb_render_command : wb_play_command)(&arguments);
    free((void *)arguments.operands.items);
    return ok ? 0 : wb_exit_with(&error);
}
