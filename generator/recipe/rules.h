/* Reads a recipe's rules and settings, once they have passed their checks. */
#ifndef WB_GENERATOR_RECIPE_RULES_H
#define WB_GENERATOR_RECIPE_RULES_H

#include "generator/recipe/recipe.h"

void wb_read_setting_defaults(wb_recipe *recipe);
wb_settings wb_read_settings(wb_recipe *recipe, const wb_json *json);
wb_rule wb_read_rule(wb_recipe *recipe, const wb_json *json);

#endif
