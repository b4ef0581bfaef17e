/* warpbeat generate */
#include "cli/cli.h"
#include "generator/level_json.h"
#include "host/pipeline/batch.h"
#include "host/system/file.h"

static bool write_timelines(const wb_composed *composed, const char *stem, wb_error *error) {
    char *folder = wb_path_beside(stem, ".");
    bool ok = wb_make_folders(folder, error);
    free(folder);
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++) {
        const wb_buffer *text = &composed->timelines[difficulty];
        if (!text->count)
            continue;
        char *path = wb_format("%s.%s.json", stem, wb_difficulty_names[difficulty]);
        ok = wb_write_file(path, text->items, text->count, error);
        free(path);
    }
    return ok;
}

static bool generate_item(const wb_batch *batch, wb_batch_item *item, wb_error *error) {
    char *stem = wb_format("%s/%s", batch->folder, item->name);
    wb_composed composed;
    bool ok = wb_compose_item(batch, item, &composed, error) && write_timelines(&composed, stem, error);
    wb_composed_free(&composed);
    free(stem);
    return ok;
}

static bool generate_many(wb_arguments *arguments, const char *folder) {
    wb_batch batch = {.request = wb_request_from(arguments), .folder = folder};
    if (!folder || !strcmp(folder, "-") || wb_has_suffix(folder, ".json"))
        wb_arguments_fail(arguments, "several tracks or a folder need -o FOLDER, for their levels");
    if (arguments->failed)
        return false;
    WB_EACH (operand, &arguments->operands)
        wb_batch_add_path(&batch, *operand);
    bool ok = wb_batch_run(&batch, generate_item, arguments->error);
    wb_batch_free(&batch);
    return ok;
}

/* Returns NULL on failure. */
static wb_level *make_level(const char *path, const wb_request *request, const wb_design *design,
                            wb_error *error) {
    wb_loaded_track track;
    if (!wb_load_track(path, request, &track, error))
        return NULL;
    wb_music music;
    bool is_prepared = wb_prepare_music(&track, design, &music, error);
    wb_loaded_track_free(&track); /* its features are most of the memory */
    if (!is_prepared)
        return NULL;
    wb_level *level = wb_make_level(&music, design, design->inputs.difficulty, error);
    wb_music_free(&music);
    /* With a script, the fault may lie in either file. */
    if (!level && request->recipe && !design->inputs.script)
        wb_error_add_context(error, "%s", request->recipe);
    return level;
}

static bool generate_one(wb_arguments *arguments) {
    wb_warn_of_unused_recipe(arguments);
    wb_request request = wb_request_from(arguments);
    if (arguments->failed)
        return false;
    wb_design design;
    wb_level *level = NULL;
    if (wb_load_design(&request, &design, arguments->error))
        level = make_level(arguments->operands.items[0], &request, &design, arguments->error);
    wb_design_free(&design);
    if (!level)
        return false;
    for (size_t i = 0; i < level->warning_count; i++)
        wb_warn(level->warnings[i].message);
    wb_buffer text = {0};
    wb_write_level_file(level, &text);
    wb_level_free(level);
    return wb_output(arguments, &text);
}

bool wb_generate_command(wb_arguments *arguments) {
    const char *output = wb_argument(arguments, "output");
    bool has_many_tracks = arguments->operands.count > 1 || wb_is_folder(arguments->operands.items[0]);
    bool writes_to_folder = output && (wb_has_suffix(output, "/") || wb_is_folder(output));
    if (has_many_tracks || writes_to_folder)
        return generate_many(arguments, output);
    return generate_one(arguments);
}
