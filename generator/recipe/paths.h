/* A recipe's path becomes a level's: in field units, timed, and shifted so that it crosses at x = 0. */
#ifndef WB_GENERATOR_RECIPE_PATHS_H
#define WB_GENERATOR_RECIPE_PATHS_H

#include "generator/recipe/values.h"

typedef struct {
    json_t *json; /* as the level holds it; NULL after a mistake */
    bool crosses;
    bool timed; /* its speeds or times are given, so it does not stretch to the warning time */
} wb_laid_path;

/* Lengths in beats last `beat_seconds` each. Mistakes go to the reader. The caller releases the JSON. */
wb_laid_path wb_lay_out_path(const wb_json *json, double depth, double beat_seconds);

#endif
