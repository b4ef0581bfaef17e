/* Carrying a designer's own recipe from one mix of a track to another. */
#ifndef WB_HOST_PIPELINE_REMIX_H
#define WB_HOST_PIPELINE_REMIX_H

#include "host/pipeline/pipeline.h"

/* Returns the recipe for the new mix, with its generator pinned; or NULL. */
json_t *wb_carry_to_new_mix(const json_t *own, const wb_loaded_track *old_mix, const wb_loaded_track *new_mix,
                            const wb_design *design, wb_texts *notes, wb_error *error);

#endif
