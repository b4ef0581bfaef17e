/* warpbeat generate */
#include "cli/cli.h"
#include "host/pipeline/batch.h"
#include "host/system/file.h"

static bool write_difficulties(const wb_batch *batch, wb_batch_item *item, wb_error *error) {
    char *stem = wb_format("%s/%s", batch->folder, item->name), *folder = wb_path_beside(stem, ".");
    wb_composed composed;
    bool ok = wb_compose_item(batch, item, &composed, error) && wb_make_folders(folder, error);
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++) {
        const wb_buffer *text = &composed.timelines[difficulty];
        char *path = wb_format("%s.%s.json", stem, wb_difficulty_names[difficulty]);
        ok = !text->count || wb_write_file(path, text->items, text->count, error);
        free(path);
    }
    wb_composed_free(&composed);
    free(stem);
    free(folder);
    return ok;
}

static bool generate_many(wb_arguments *arguments, const char *folder) {
    wb_batch batch = {.request = wb_request_from(arguments), .folder = folder};
    if (!folder || !strcmp(folder, "-") || wb_has_suffix(folder, ".json"))
        wb_arguments_fail(arguments, "several tracks or a folder need -o FOLDER, for their levels");
    WB_EACH (operand, &arguments->operands)
        wb_batch_add_path(&batch, *operand);
    bool ok = !arguments->failed && wb_batch_run(&batch, write_difficulties, arguments->error);
    wb_batch_free(&batch);
    return ok;
}

bool wb_generate_command(wb_arguments *arguments) {
    const char *output = wb_argument(arguments, "output");
    if (arguments->operands.count > 1 || wb_is_folder(arguments->operands.items[0]) ||
        (output && (wb_has_suffix(output, "/") || wb_is_folder(output))))
        return generate_many(arguments, output);
    wb_warn_of_unused_recipe(arguments);
    wb_request request = wb_request_from(arguments);
    wb_error *error = arguments->error;
    wb_design design = {0};
    wb_loaded_track heard = {0};
    wb_music music = {0};
    bool ok = !arguments->failed && wb_load_design(&request, &design, error) &&
              wb_load_track(arguments->operands.items[0], &request, &heard, error) &&
              wb_prepare_music(&heard, &design, &music, error);
    wb_loaded_track_free(&heard);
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
