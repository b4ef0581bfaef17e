/* Flattening: a recipe and all that it extends become one recipe that extends nothing. */
#ifndef WB_GENERATOR_FLATTEN_H
#define WB_GENERATOR_FLATTEN_H

#include <jansson.h>

#include "base/text.h"
#include "generator/recipe/built_in.h"

/* Where recipes that are not built in come from. */
typedef struct {
    /* The full name of what the recipe `from` (NULL for none) calls `name`. It comes from base/memory.h. */
    char *(*locate)(const char *from, const char *name);
    bool (*read)(void *context, const char *full_name, wb_buffer *text, wb_error *error);
    void *context;
} wb_recipe_source;

/* The result names its generator's revision, and has been checked at every difficulty. `full_name` may be
 * NULL. Returns NULL on failure; the caller releases the result. */
json_t *wb_flatten_recipe(json_t *recipe, const char *full_name, const wb_recipe_source *source,
                          wb_error *error);
/* The same for a recipe given by name. */
json_t *wb_load_recipe(const char *name, const wb_recipe_source *source, wb_error *error);

/* Makes a designer's own recipe keep the generator that it has today, given its flattened form. An edit that
 * rests on generated spawns, such as a lock, would otherwise be stranded by a later release. */
void wb_pin_generator(json_t *own, json_t *flat);

bool wb_is_ship_recipe(json_t *flat);

#endif
