/* The keys game's part of a recipe. docs/recipe-keys.md says what each field means. */
#ifndef WB_GENERATOR_GAMES_KEYS_RECIPE_H
#define WB_GENERATOR_GAMES_KEYS_RECIPE_H

#include "generator/games/keys/lane_set.h"
#include "generator/recipe/recipe.h"

/* What the fingers do for a phrase. */
typedef enum {
    WB_PATTERN_MELODY, /* follow the tune */
    WB_PATTERN_DRUMS,  /* the kick in the left hand, and the snare in the right */
    WB_PATTERN_STREAM, /* no key twice running, and no figure that repeats */
    WB_PATTERN_ROLL,   /* across the keys in turn */
    WB_PATTERN_TRILL,  /* to and fro between two keys */
    WB_PATTERN_JUMPS,  /* a stream with more chords */
    WB_PATTERN_JACKS,  /* each key twice */
    WB_PATTERNS,
} wb_pattern;

/* By wb_pattern, and then NULL. */
extern const char *const wb_pattern_names[];

typedef enum {
    WB_SET_CHORDS = WB_FIRST_GAME_SETTING,
    WB_SET_HOLDS,
    WB_SET_SHORTEST_HOLD,
    WB_SET_OVERLAP,
} wb_keys_setting;

typedef struct {
    int lanes;
} wb_keys_recipe;

typedef struct {
    wb_choice patterns; /* empty for all of them */
    wb_lane_set lanes;
    wb_properties properties;
} wb_keys_rule;

typedef struct {
    int lane;
} wb_placed_note;

extern const wb_dialect wb_keys_dialect;

#endif
