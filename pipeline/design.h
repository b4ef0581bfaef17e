/* A design is all that a designer has said: the recipe with the flags laid over it, and the files that they
 * name. */
#ifndef WB_PIPELINE_DESIGN_H
#define WB_PIPELINE_DESIGN_H

#include "generator/compile.h"
#include "generator/flatten.h"
#include "generator/generate.h"

typedef struct {
    json_t *recipe; /* flattened */
    wb_recipe_inputs inputs;
    wb_buffer midi;
    wb_buffer script;
    wb_texts files; /* every file that it was read from, even after a failure */

    /* How its levels are made. */
    int threads;
    wb_script_runner *run_script; /* NULL in a host that runs none */
    wb_progress progress;
    wb_refusal *refusal; /* as generator/generate.h has it */
} wb_design;

/* Fills in the recipe, the inputs and their files. `recipe_name` is NULL for the default. In `overrides`,
 * what is 0 or NULL is not given, nor a difficulty or a seed of WB_NOT_GIVEN; its texts must outlive the
 * design. The caller frees `design` whether or not this succeeds. */
bool wb_read_design(const char *recipe_name, const wb_recipe_inputs *overrides,
                    const wb_recipe_source *source, wb_design *design, wb_error *error);
void wb_design_free(wb_design *design);

#endif
