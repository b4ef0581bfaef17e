/* What every task on a design starts from. */
#ifndef WB_HTTP_JOBS_CHILD_DESIGN_INPUTS_H
#define WB_HTTP_JOBS_CHILD_DESIGN_INPUTS_H

#include "host/pipeline/pipeline.h"

typedef struct {
    json_t *arguments;
    wb_design design;
    wb_loaded_track track;
} wb_design_inputs;

typedef json_t *wb_design_step(const wb_design_inputs *inputs, wb_error *error);

/* Loads the inputs, and returns the step's answer or NULL. */
json_t *wb_run_on_design(json_t *arguments, wb_design_step *step, wb_error *error);

/* `role` is "track" or "mix". The caller frees `track` whether or not this succeeds. */
bool wb_load_task_track(const json_t *arguments, const char *role, wb_loaded_track *track, wb_error *error);

#endif
