/* When a deletion takes a spawn out.
 *
 * A deletion names a sound and not an id, so it holds through a new grid, seed or recipe. Those may put
 * anything on that sound, so it takes out all that it finds there, but for the neighbours that it knows were
 * left. */
#ifndef WB_GENERATOR_RECIPE_DELETION_H
#define WB_GENERATOR_RECIPE_DELETION_H

#include "generator/recipe/recipe.h"

/* The seconds to each side of a deleted spawn's time in which spawns count as on its sound. */
double wb_deletion_reach(bool crosses);

/* For a spawn within that reach, which crosses and is placed as the deleted one was. */
bool wb_deletes(const wb_deletion *deletion, const wb_origin *origin, const wb_spawn *spawn);

#endif
