/* warpbeat generate */
#include "cli/cli.h"

bool wb_generate_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    wb_error *error = arguments->error;
    wb_design design = {0};
    wb_heard heard = {0};
    wb_music music = {0};
    bool ok = !arguments->failed && wb_load_design(&request, &design, error) &&
              wb_hear(arguments->operands.items[0], &request, &heard, error) &&
              wb_prepare_music(&heard, &design, &music, error);
    wb_heard_free(&heard);
    json_t *level = ok ? wb_make_level(&music, &design, design.inputs.difficulty, error) : NULL, *warning;
    if (ok && !level && request.recipe && !design.inputs.script)
        wb_error_add_context(error, "%s", request.recipe);
    size_t index;
    json_array_foreach (json_object_get(level, "warnings"), index, warning)
        wb_warn(json_string_value(json_object_get(warning, "message")));
    wb_music_free(&music);
    wb_design_free(&design);
    return wb_output_json(arguments, level);
}
