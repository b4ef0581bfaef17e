/* Reading what a region holds. The recipe's names must have been read. Each reader that returns a flag
 * says whether the thing applies at the recipe's difficulty. */
#ifndef WB_GENERATOR_RECIPE_REGIONS_H
#define WB_GENERATOR_RECIPE_REGIONS_H

#include "generator/recipe/rules.h"

#define WB_CONTENT_KEYS "rules", "spawns", "cues", "regions", WB_SETTING_KEYS

bool wb_read_hand_spawn(wb_recipe *recipe, const wb_json *json, wb_hand_spawn *spawn);
bool wb_read_hand_cue(wb_recipe *recipe, const wb_json *json, wb_hand_cue *cue);
bool wb_read_region(wb_recipe *recipe, const wb_json *json, int depth, wb_region *region);
void wb_read_contents(wb_recipe *recipe, const wb_json *json, int depth, wb_region *region);

#endif
