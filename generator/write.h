/* A finished plan as the level's JSON. */
#ifndef WB_GENERATOR_WRITE_H
#define WB_GENERATOR_WRITE_H

#include "generator/plan.h"

/* Sorts the spawns by `appear`. The caller releases the result. */
json_t *wb_write_level(wb_plan *plan, const char *recipe_hash);

#endif
