/* Keeping a level through a new mix, by writing what it was composed to into the recipe. See
 * generator/recipe/carried.h. */
#ifndef WB_GENERATOR_EDIT_CARRY_LEVEL_H
#define WB_GENERATOR_EDIT_CARRY_LEVEL_H

#include "generator/edit/mix_map.h"

/* The new mix's "carried", given the recipe as it is for the old one. It may add to `notes`. The caller
 * releases it. */
json_t *wb_carry_reading(const wb_mix_map *map, const wb_recipe *recipe, wb_texts *notes);

#endif
