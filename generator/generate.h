/* Analysis and recipe in, level out. The generator uses no transcendental function and sees only numbers as
 * the files hold them, so the same inputs give the same level on any machine. */
#ifndef WB_GENERATOR_GENERATE_H
#define WB_GENERATOR_GENERATE_H

#include "base/progress.h"
#include "generator/games/game.h"

typedef struct {
    const wb_analysis *analysis;
    const wb_recipe *recipe;
    const wb_game *game;      /* whose dialect the recipe was read in */
    const wb_midi *midi;      /* aligned; may be NULL */
    const wb_texts *warnings; /* from earlier stages, to pass on; may be NULL */
    long long seed;
    wb_progress progress;
    /* May be NULL. If it is given, zeroed, a placed spawn that makes the level unfair is no failure: it is
     * named here, and the level is made unproven, so that an editor can show it. */
    wb_refusal *refusal;
} wb_generate_options;

/* A level that has been proven fair, or NULL. It keeps nothing of the options. The caller frees it. */
wb_level *wb_generate(const wb_generate_options *options, wb_error *error);

#endif
