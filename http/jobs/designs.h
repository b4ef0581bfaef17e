/* A design is a track, a seed and a recipe, as a request's body gives them. This turns one into a task. */
#ifndef WB_HTTP_JOBS_DESIGNS_H
#define WB_HTTP_JOBS_DESIGNS_H

#include "http/jobs/task.h"
#include "http/service.h"

typedef struct {
    wb_service *service;
    wb_task task;
    /* For the child: the recipe as the designer wrote it in "own_recipe", the same with all that it extends
     * in "flat_recipe", "seed", "difficulty", and the plan for the analysis of the "track". The caller may
     * add more. */
    json_t *arguments;
} wb_design_task;

/* `body` has track, and may have seed, recipe, tempo, midi, script and `extra_keys`, a list that ends with
 * NULL or is NULL. The requester may be NULL too. Always end the task, even if this fails. */
bool wb_design_task_begin(wb_design_task *design, wb_service *service, wb_requester *requester, json_t *body,
                          const char *const *extra_keys, wb_error *error);
/* Adds the second track of a remix. */
bool wb_design_task_add_mix(wb_design_task *design, const char *id, wb_error *error);
/* Waits for a free slot, and returns the child's answer or NULL. */
json_t *wb_design_task_run(wb_design_task *design, const char *kind, wb_error *error);
void wb_design_task_end(wb_design_task *design);

/* Generates all four difficulties and stores them as a draft. Returns the revision. */
json_t *wb_save_level(wb_service *service, wb_requester *requester, const wb_level_change *change,
                      json_t *body, wb_error *error);

#endif
