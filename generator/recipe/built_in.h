/* The recipes that are built in. "hyperspace@1" names one version for good, and "hyperspace" the newest. */
#ifndef WB_GENERATOR_RECIPE_BUILT_IN_H
#define WB_GENERATOR_RECIPE_BUILT_IN_H

#include <stdbool.h>

#define WB_DEFAULT_RECIPE "hyperspace"

/* The text of "hyperspace" or "hyperspace@1", or NULL. */
const char *wb_built_in_recipe(const char *name);
/* The name with its version, such as "hyperspace@2" for "hyperspace"; or NULL. */
const char *wb_built_in_version(const char *name);
/* The same in any case of letters. A designer's own recipe may have such a name, so look for that first. */
const char *wb_built_in_meant(const char *name);
/* Whether it is a built-in recipe that the first release lacked. Designers may have given its name to recipes
 * of their own, which are all for the ship, and such a one goes on standing in front of it. */
bool wb_built_in_yields(const char *name);
/* Their bare names. Ends with NULL. */
extern const char *const wb_built_in_names[];

#endif
