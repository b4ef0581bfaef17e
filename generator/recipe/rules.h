/* Reads a recipe's rules and settings, once they have passed their checks. */
#ifndef WB_GENERATOR_RECIPE_RULES_H
#define WB_GENERATOR_RECIPE_RULES_H

#include "generator/recipe/recipe.h"

void wb_read_setting_defaults(wb_recipe *recipe);
wb_settings wb_read_settings(wb_recipe *recipe, const wb_json *json);
wb_rule wb_read_rule(wb_recipe *recipe, const wb_json *json);

/* Whether any rule of a flattened recipe has such a source, in any region and at any difficulty. The recipe
 * need not have been checked. */
bool wb_recipe_mentions_source(json_t *recipe, wb_source_kind kind);

#endif
