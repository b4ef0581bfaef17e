/* Reads formations, and the rules that play them, once they have passed their checks. The recipe's prototypes
 * and paths must have been read. */
#ifndef WB_GENERATOR_GAMES_SHIP_RECIPE_FORMATIONS_H
#define WB_GENERATOR_GAMES_SHIP_RECIPE_FORMATIONS_H

#include "generator/games/ship/recipe/recipe.h"

/* Reads the member "burst". NULL if it is absent. */
const wb_burst_recipe *wb_read_burst(const wb_ship_recipe *recipe, const wb_json *owner, wb_arena *arena);
wb_formation wb_read_formation(const wb_ship_recipe *recipe, const wb_json *json, wb_arena *arena);
wb_ship_rule wb_read_ship_rule(const wb_ship_recipe *recipe, const wb_json *json, wb_arena *arena);

#endif
