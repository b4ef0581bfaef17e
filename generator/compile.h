/* The way into the generator: a recipe's files become the typed recipe of one difficulty. */
#ifndef WB_GENERATOR_COMPILE_H
#define WB_GENERATOR_COMPILE_H

#include "generator/games/game.h"

typedef struct wb_recipe_files wb_recipe_files;

/* The host's way to run a script. Returns the layer of the recipe that the script makes, or NULL. Its
 * "warnings" maps places in the script to messages. */
typedef json_t *wb_script_runner(const wb_recipe_files *files, wb_error *error);

struct wb_recipe_files {
    json_t *flat;    /* as wb_flatten_recipe makes it */
    wb_bytes midi;   /* its `items` are NULL if there is none */
    wb_bytes script; /* the same */
    int difficulty;

    /* These matter only if there is a script. */
    wb_script_runner *run_script;
    const char *script_name;
    const wb_analysis *analysis;
    long long seed;
};

/* Runs the script, reads the recipe with the script's layer over it, and hashes what it was made from.
 * Returns the recipe's game, and then the caller frees the recipe; or NULL. */
const wb_game *wb_compile_recipe(const wb_recipe_files *files, wb_recipe *recipe, wb_error *error);

#endif
