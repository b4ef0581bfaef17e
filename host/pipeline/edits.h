/* Edits that rewrite a designer's own recipe. Each also pins the recipe's generator. */
#ifndef WB_HOST_PIPELINE_EDITS_H
#define WB_HOST_PIPELINE_EDITS_H

#include "generator/edit/lock.h"
#include "host/pipeline/pipeline.h"

/* The recipe that the request names, unflattened, with the request's flags written into it. A built-in
 * one is extended at its present version. Returns NULL on failure. */
json_t *wb_own_recipe(const wb_request *request, wb_error *error);

bool wb_lock_passage(json_t *own, const wb_loaded_track *track, const wb_design *design, const wb_lock *lock,
                     wb_error *error);

/* Returns the recipe for the new mix, or NULL. */
json_t *wb_carry_to_new_mix(const json_t *own, const wb_loaded_track *old_mix, const wb_loaded_track *new_mix,
                            const wb_design *design, wb_texts *notes, wb_error *error);

#endif
