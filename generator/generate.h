/* Analysis and recipe in, level out. It uses no transcendental function and sees only numbers as the
 * files hold them, so the same inputs give the same level on any machine. */
#ifndef WB_GENERATOR_GENERATE_H
#define WB_GENERATOR_GENERATE_H

#include "generator/midi/midi.h"
#include "generator/recipe/recipe.h"

typedef struct {
    const wb_analysis *analysis;
    json_t *recipe;      /* flattened */
    const wb_midi *midi; /* aligned; may be NULL */
    const char *script;  /* Lua; may be NULL */
    size_t script_length;
    const char *script_name;
    const wb_texts *warnings; /* from earlier stages, to pass on; may be NULL */
    int difficulty;
    long long seed;
} wb_generate_options;

/* A level that has been proven fair, or NULL. The caller releases it. */
json_t *wb_generate(const wb_generate_options *options, wb_error *error);

#endif
