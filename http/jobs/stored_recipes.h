/* Recipes on a server, where they can name only what is built in or stored, and never a path. */
#ifndef WB_HTTP_JOBS_STORED_RECIPES_H
#define WB_HTTP_JOBS_STORED_RECIPES_H

#include "store/store.h"

/* The record of "house" or "house@3". */
json_t *wb_find_stored_recipe(wb_store *store, const char *name, wb_error *error);

/* The built-in recipe that this one extends, with the version that its name means today; or NULL. */
const char *wb_extended_built_in(wb_store *store, const json_t *recipe);
/* Whether the name means a built-in recipe, and not a stored one that stands in front of it. */
bool wb_means_built_in(wb_store *store, const char *name);

/* As wb_flatten_recipe. It also checks the recipe's size, and that its MIDI file and script are stored. */
json_t *wb_flatten_from_store(wb_store *store, json_t *recipe, wb_error *error);

/* Checks a recipe that is about to be stored under this name. */
bool wb_check_recipe_to_store(wb_store *store, const char *name, json_t *recipe, wb_error *error);

/* Looks for the version of the stored recipe that `own` extends with which it flattens to `flat`, and names
 * that version in `own`. There may be none left. Fails only if the store does. */
bool wb_pin_stored_recipe(wb_store *store, json_t *own, const json_t *flat, bool *is_found, wb_error *error);

#endif
