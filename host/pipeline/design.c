/* Reads a design's files, and makes its levels. */
#include "analyzer/analyze.h"
#include "generator/compile.h"
#include "generator/flatten.h"
#include "host/pipeline/pipeline.h"
#include "host/script/script.h"
#include "host/system/file.h"

wb_request wb_request_defaults(void) {
    return (wb_request){.difficulty = WB_NOT_GIVEN, .seed = WB_NOT_GIVEN, .listening = wb_listen_defaults()};
}

static char *locate_file(const char *from, const char *name) {
    return from ? wb_path_beside(from, name) : wb_copy_text(name);
}

static bool read_design_file(void *context, const char *path, wb_buffer *text, wb_error *error) {
    wb_design *design = context;
    WB_PUSH(&design->files, wb_copy_text(path));
    if (!wb_read_file(path, WB_MOST_RECIPE_BYTES, text, error))
        return false;
    wb_append_text(text, ""); /* so that an empty file is not taken for none */
    return true;
}

static bool apply_flags(const wb_request *request, wb_recipe_inputs *inputs, wb_error *error) {
    if (request->peaks_per_second > 0)
        inputs->peaks_per_second = request->peaks_per_second;
    if (request->eq)
        inputs->eq = request->eq;
    if (request->midi)
        inputs->midi = request->midi;
    if (request->script)
        inputs->script = request->script;
    if (request->difficulty != WB_NOT_GIVEN)
        inputs->difficulty = request->difficulty;
    if (request->seed != WB_NOT_GIVEN)
        inputs->seed = request->seed;
    return wb_override_corrections(&inputs->corrections, &request->corrections, error);
}

bool wb_load_design(const wb_request *request, wb_design *design, wb_error *error) {
    *design = (wb_design){.threads = request->listening.threads};
    wb_recipe_source source = {.locate = locate_file, .read = read_design_file, .context = design};
    wb_recipe_inputs *inputs = &design->inputs;
    design->recipe = wb_load_recipe(request->recipe ? request->recipe : WB_DEFAULT_RECIPE, &source, error);
    if (!design->recipe || !wb_recipe_read_inputs(design->recipe, inputs, error))
        return false;
    if (!apply_flags(request, inputs, error))
        return false;
    if (inputs->midi && !read_design_file(design, inputs->midi, &design->midi, error))
        return false;
    if (inputs->script && !read_design_file(design, inputs->script, &design->script, error))
        return false;
    return true;
}

void wb_design_free(wb_design *design) {
    json_decref(design->recipe);
    free(design->midi.items);
    free(design->script.items);
    wb_texts_free(&design->files);
    *design = (wb_design){0};
}

wb_level *wb_make_level(const wb_music *music, const wb_design *design, int difficulty, wb_error *error) {
    wb_recipe_files files = {
        .flat = design->recipe,
        .midi = {design->midi.items, design->midi.count},
        .script = {design->script.items, design->script.count},
        .difficulty = difficulty,
        .run_script = wb_run_script,
        .script_name = design->inputs.script,
        .analysis = &music->analysis,
        .seed = design->inputs.seed,
    };
    wb_recipe recipe;
    const wb_game *game = wb_compile_recipe(&files, &recipe, error);
    if (!game)
        return NULL;
    wb_generate_options options = {
        .analysis = &music->analysis,
        .recipe = &recipe,
        .game = game,
        .midi = design->inputs.midi ? &music->midi : NULL,
        .warnings = &music->warnings,
        .seed = design->inputs.seed,
        .refusal = design->refusal,
    };
    wb_level *level = wb_generate(&options, error);
    wb_recipe_free(&recipe);
    return level;
}
