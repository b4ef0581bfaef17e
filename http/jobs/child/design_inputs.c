#include "http/jobs/child/design_inputs.h"

#include <unistd.h>

#include "host/script/script.h"
#include "host/system/file.h"
#include "http/jobs/child/derive.h"
#include "http/jobs/child/heap.h"
#include "http/jobs/child/tasks.h"
#include "pipeline/packed.h"

static bool derive_and_pack(const wb_derive_options *options, wb_buffer *packed, wb_error *error) {
    wb_analysis analysis;
    if (!wb_derive_analysis(options, &analysis, error))
        return false;
    wb_pack_analysis(&analysis, packed);
    wb_analysis_free(&analysis);
    return wb_leave_packed(options->role, WB_PACKED_SUFFIX, packed, error);
}

/* The analysis already has the recipe's settings, so the pipeline uses it as it is. */
bool wb_load_task_track(const json_t *arguments, const char *role, wb_loaded_track *track, wb_error *error) {
    *track = (wb_loaded_track){.path = "the track"};
    wb_derive_options options = {.role = role,
                                 .plan = json_object_get(arguments, role),
                                 .keep = strcmp(wb_text_argument(arguments, "kind"), "save") == 0};
    char *cached = wb_format("in/%s" WB_PACKED_SUFFIX, role);
    bool has_steps_to_keep = options.keep && wb_plan_has_steps(options.plan);
    bool ok;
    if (!has_steps_to_keep && access(cached, F_OK) == 0)
        ok = wb_read_file(cached, WB_MOST_PACKED_BYTES, &track->packed, error);
    else
        ok = derive_and_pack(&options, &track->packed, error);
    free(cached);
    return ok;
}

static bool load_design(const json_t *arguments, wb_design *design, wb_error *error) {
    *design = (wb_design){.recipe = json_incref(json_object_get(arguments, "flat_recipe")),
                          .threads = 1,
                          .run_script = wb_run_script};
    wb_recipe_inputs *inputs = &design->inputs;
    if (!wb_recipe_read_inputs(design->recipe, inputs, error))
        return false;
    inputs->seed = json_integer_value(json_object_get(arguments, "seed"));
    inputs->difficulty = (int)json_integer_value(json_object_get(arguments, "difficulty"));
    /* The recipe names its files by their hashes, so messages get plainer names for them. */
    if (inputs->midi) {
        inputs->midi = "the MIDI file";
        if (!wb_read_file("in/midi", WB_MOST_RECIPE_BYTES, &design->midi, error))
            return false;
    }
    if (inputs->script) {
        inputs->script = "script";
        if (!wb_read_file("in/script", WB_MOST_RECIPE_BYTES, &design->script, error))
            return false;
    }
    return true;
}

json_t *wb_run_on_design(json_t *arguments, wb_design_step *step, wb_error *error) {
    wb_use_roomy_heap();
    wb_design_inputs inputs = {.arguments = arguments};
    json_t *answer = NULL;
    if (load_design(arguments, &inputs.design, error) &&
        wb_load_task_track(arguments, "track", &inputs.track, error))
        answer = step(&inputs, error);
    wb_loaded_track_free(&inputs.track);
    wb_design_free(&inputs.design);
    return answer;
}
