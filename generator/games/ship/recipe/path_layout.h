/* A recipe's path becomes a level's: in widths of the field, timed, and shifted so that it crosses at x = 0.
 */
#ifndef WB_GENERATOR_GAMES_SHIP_RECIPE_PATH_LAYOUT_H
#define WB_GENERATOR_GAMES_SHIP_RECIPE_PATH_LAYOUT_H

#include "generator/recipe/when.h"
#include "level/path.h"

typedef struct {
    const char *place; /* in the recipe, for errors */
    const wb_point *points;
    size_t point_count;
    bool is_pause;
    bool repeats; /* with its neighbours that do, for as long as the spawn lasts */
    wb_when time; /* of the leg or the pause; may be unset */
    bool has_speed;
    double speed;
    double acceleration;
    wb_ease ease;
} wb_leg_recipe;

typedef struct {
    const char *name;
    const char *place;
    const wb_leg_recipe *legs;
    size_t count;
} wb_path_recipe;

typedef struct {
    wb_path path;
    size_t number; /* in the plan */
    bool crosses;  /* the ship's line */
    bool timed;    /* its speeds or times are given, so it does not stretch to the warning time */
} wb_laid_path;

/* The same path with its repeating legs flown `rounds` times, or as often as a level allows. */
wb_path_recipe wb_repeat_legs(const wb_path_recipe *recipe, int rounds, wb_arena *arena);

/* Lengths in beats last `beat_seconds` each. The result lives in the arena. */
bool wb_lay_out_path(const wb_path_recipe *recipe, double depth, double beat_seconds, wb_arena *arena,
                     wb_laid_path *laid, wb_error *error);

#endif
