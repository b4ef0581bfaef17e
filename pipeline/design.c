#include "pipeline/design.h"

#include "analyzer/corrections.h"

static bool apply_overrides(const wb_recipe_inputs *overrides, wb_recipe_inputs *inputs, wb_error *error) {
    if (overrides->peaks_per_second > 0)
        inputs->peaks_per_second = overrides->peaks_per_second;
    if (overrides->eq)
        inputs->eq = overrides->eq;
    if (overrides->midi)
        inputs->midi = overrides->midi;
    if (overrides->script)
        inputs->script = overrides->script;
    if (overrides->difficulty != WB_NOT_GIVEN)
        inputs->difficulty = overrides->difficulty;
    if (overrides->seed != WB_NOT_GIVEN)
        inputs->seed = overrides->seed;
    return wb_override_corrections(&inputs->corrections, &overrides->corrections, error);
}

bool wb_read_design(const char *recipe_name, const wb_recipe_inputs *overrides,
                    const wb_recipe_source *source, wb_design *design, wb_error *error) {
    wb_recipe_inputs *inputs = &design->inputs;
    design->recipe = wb_load_recipe(recipe_name ? recipe_name : WB_DEFAULT_RECIPE, source, error);
    if (!design->recipe || !wb_recipe_read_inputs(design->recipe, inputs, error))
        return false;
    if (!apply_overrides(overrides, inputs, error))
        return false;
    if (inputs->midi && !source->read(source->context, inputs->midi, &design->midi, error))
        return false;
    if (inputs->script && !design->run_script)
        return wb_fail(
            error,
            "the recipe has the script \"%.80s\", and the library runs no scripts; take it out, or "
            "make this level with the warpbeat program",
            inputs->script);
    return !inputs->script || source->read(source->context, inputs->script, &design->script, error);
}

void wb_design_free(wb_design *design) {
    json_decref(design->recipe);
    wb_free(design->midi.items);
    wb_free(design->script.items);
    wb_texts_free(&design->files);
    *design = (wb_design){0};
}
