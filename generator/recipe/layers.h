/* Recipes in layers: the built-in ones, "extends", and each difficulty over the rest. */
#ifndef WB_GENERATOR_RECIPE_LAYERS_H
#define WB_GENERATOR_RECIPE_LAYERS_H

#include <jansson.h>

#include "base/text.h"

#define WB_DEFAULT_RECIPE "hyperspace"

/* Where recipes that are not built in come from. */
typedef struct {
    /* The full name of what the recipe `from` (NULL for none) calls `name`. The caller frees it. */
    char *(*locate)(const char *from, const char *name);
    bool (*read)(void *context, const char *full_name, wb_buffer *text, wb_error *error);
    void *context;
} wb_recipe_source;

/* The text of "hyperspace" or "hyperspace@1", or NULL. */
const char *wb_built_in_recipe(const char *name);
/* "hyperspace@1" for either of those names, or NULL. */
const char *wb_built_in_version(const char *name);
/* Their bare names. Ends with NULL. */
extern const char *const wb_built_in_names[];

/* One recipe that extends nothing and says all that `recipe` and those under it do, checked at every
 * difficulty. `full_name` may be NULL. Returns NULL on failure; the caller releases the result. */
json_t *wb_flatten_recipe(json_t *recipe, const char *full_name, const wb_recipe_source *source,
                          wb_error *error);
/* The same for a recipe given by name. */
json_t *wb_load_recipe(const char *name, const wb_recipe_source *source, wb_error *error);

#endif
