/* Edits that rewrite a designer's own recipe. Each also pins the recipe's generator. */
#ifndef WB_HOST_PIPELINE_EDITS_H
#define WB_HOST_PIPELINE_EDITS_H

#include "generator/edit/edit.h"
#include "host/pipeline/pipeline.h"

/* Writes corrections into a recipe's "tempo". */
void wb_set_tempo(json_t *own, const char *key, json_t *value);
void wb_set_whole_grid(json_t *own, const wb_corrections *corrections);

/* The recipe that the request names, unflattened, with the request's flags written into it. A built-in
 * one is extended at its present version. Returns NULL on failure. */
json_t *wb_own_recipe(const wb_request *request, wb_error *error);

/* The design's flattened recipe, which names its script even if a flag gave that. The caller releases it. */
json_t *wb_with_design_script(const wb_design *design);

/* One edit, as generator/edit/edit.h has it. */
typedef struct {
    json_t *edit;
    json_t *new_base;  /* if it switches recipe: that one, flattened */
    bool checks_level; /* placing a spawn is refused if it leaves no way through */
} wb_edit_request;

/* Changes `own`. Returns an object with "notes", the "placed" ids and perhaps "breaks_script"; or NULL. */
json_t *wb_edit_recipe(json_t *own, const wb_loaded_track *track, const wb_design *design,
                       const wb_edit_request *request, wb_error *error);

#endif
