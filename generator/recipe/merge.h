/* Laying one recipe over another. */
#ifndef WB_GENERATOR_RECIPE_MERGE_H
#define WB_GENERATOR_RECIPE_MERGE_H

#include <jansson.h>

/* `top` over `base`, which share their unchanged parts with the result. `top` may be NULL. */
json_t *wb_merge_layers(json_t *base, json_t *top);

/* The same for a recipe over the one that it extends. This changes the difficulties in `base`. */
json_t *wb_extend_recipe(json_t *base, json_t *top);

#endif
