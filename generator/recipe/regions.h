/* Reads a recipe's regions and what they hold, once they have passed their checks. */
#ifndef WB_GENERATOR_RECIPE_REGIONS_H
#define WB_GENERATOR_RECIPE_REGIONS_H

#include "generator/recipe/recipe.h"

wb_placed_spawn wb_read_placed_spawn(wb_recipe *recipe, const wb_json *json);

/* `depth` is 1 for a region of the recipe itself. */
wb_region wb_read_region(wb_recipe *recipe, const wb_json *json, int depth);

/* The settings, rules, spawns, cues and regions. Those for other difficulties are read, and then left out. */
void wb_read_contents(wb_recipe *recipe, const wb_json *json, int depth, wb_region *region);

#endif
