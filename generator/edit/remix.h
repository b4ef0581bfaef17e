/* Carrying a recipe over to a new mix, so that its edits follow the music. */
#ifndef WB_GENERATOR_EDIT_REMIX_H
#define WB_GENERATOR_EDIT_REMIX_H

#include "generator/edit/mix_map.h"

/* Returns the designer's own recipe with every time and id moved, and with what keeps its level. `flat` is
 * the same recipe flattened. What has no place in the new mix goes under "unplaced". `notes` says what moved,
 * what was lost and what could not be moved. Returns NULL on failure. */
json_t *wb_remix_recipe(const json_t *own, json_t *flat, const wb_mix_map *map, wb_texts *notes,
                        wb_error *error);

#endif
