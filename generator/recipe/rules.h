/* Reading the parts of a recipe that make spawns: rules and formations. */
#ifndef WB_GENERATOR_RECIPE_RULES_H
#define WB_GENERATOR_RECIPE_RULES_H

#include "generator/recipe/recipe.h"

#define WB_SETTING_KEYS "rate", "density", "warning", "gap", "effort", "recovery", "spacing"

void wb_read_settings(const wb_json *json, wb_arena *arena, wb_settings *settings);
void wb_read_rule(const wb_json *json, wb_recipe *recipe, wb_rule *rule);
void wb_read_formation(const wb_json *json, wb_recipe *recipe, wb_formation *formation);

/* The member "properties", with any curves in it checked. NULL if it is absent. */
json_t *wb_read_properties(const wb_json *owner, wb_arena *arena);
/* A text or a list of them, as a list that ends with NULL. NULL if it is absent. */
const char *const *wb_read_texts(const wb_json *owner, const char *key, wb_arena *arena);
/* Reports a name that could not be part of a spawn's id. */
const char *wb_checked_name(const wb_json *place, const char *name);

#endif
