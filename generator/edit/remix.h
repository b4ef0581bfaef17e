/* Carrying a recipe over to a new mix, so that its edits follow the music. */
#ifndef WB_GENERATOR_EDIT_REMIX_H
#define WB_GENERATOR_EDIT_REMIX_H

#include "analyzer/analysis.h"

/* Returns the designer's own recipe with every time and id moved. What has no place in the new mix goes
 * under "unplaced". `notes` says what moved and what was lost. NULL if the mixes share no music. */
json_t *wb_remix_recipe(const json_t *recipe, const wb_analysis *old_analysis,
                        const wb_analysis *new_analysis, wb_texts *notes, wb_error *error);

#endif
