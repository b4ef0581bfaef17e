/* A recipe at one difficulty, read into values. docs/recipe-keys.md says what each means.
 *
 * Everything here is common to all games. A game's dialect adds its own fields, and reads them into the
 * members called `game`, which only that game looks into. */
#ifndef WB_GENERATOR_RECIPE_RECIPE_H
#define WB_GENERATOR_RECIPE_RECIPE_H

#include "analyzer/analysis.h"
#include "base/hash.h"
#include "generator/recipe/carried.h"
#include "generator/recipe/check.h"
#include "generator/recipe/fields.h"
#include "generator/recipe/lookup.h"
#include "generator/recipe/properties.h"
#include "generator/recipe/revision.h"
#include "level/model.h"

enum { WB_MOST_RECIPE_BYTES = 4 << 20, WB_DEEPEST_REGION = 32 };

/* Numbers that the recipe, a rule or a region may set. A region's beats a rule's, which beats the recipe's.
 */
typedef enum {
    WB_SET_RATE,
    WB_SET_DENSITY,
    WB_SET_WARNING,
    WB_SET_RECOVERY,
    WB_SET_SPACING,
    WB_SET_SHARE,
    WB_FIRST_GAME_SETTING, /* a game's own follow, in the order of its fields */
    WB_MOST_SETTINGS = WB_FIRST_GAME_SETTING + 4,
} wb_setting;

/* A curve is unset where nothing is said. */
typedef struct {
    wb_curve curves[WB_MOST_SETTINGS];
} wb_settings;

typedef enum {
    WB_ON_BEAT,
    WB_ON_DOWNBEAT,
    WB_ON_SUBDIVISION,
    WB_ON_ONSET,
    WB_ON_KICK,
    WB_ON_SNARE,
    WB_ON_HAT,
    WB_ON_PEAK,
    WB_ON_MIDI,
    WB_ON_MELODY,
    WB_ON_SECTION,
    WB_ON_ABOVE,
    WB_ON_BELOW,
} wb_source_kind;

/* Stands for an optional whole number that is not given. */
enum { WB_NOT_GIVEN = -1 };

typedef struct {
    bool notes[WB_MIDI_NOTES];
    int channel; /* from 0, or WB_NOT_GIVEN */
    int track;   /* the same */
    int drums;   /* a flag, or WB_NOT_GIVEN */
} wb_midi_filter;

/* Something that a rule listens to. */
typedef struct {
    wb_source_kind kind;
    wb_curve weight;
    int parts;           /* of a beat, for a subdivision */
    int band;            /* of an onset, or WB_NOT_GIVEN */
    wb_interval hz;      /* of a peak */
    bool only_struck;    /* the same */
    wb_interval pitches; /* of the melody */
    double widest_stray; /* the same, in semitones; or 0 */
    double threshold;    /* of the intensity, for above and below */
    bool is_fallback;
    wb_midi_filter midi;
} wb_source;

typedef struct {
    const char *name;
    const wb_source *sources;
    size_t source_count;
    const char *const *sections; /* NULL for all */
    wb_curve strength;
    /* At most one of these two is set. */
    wb_curve min_gap_seconds;
    wb_when min_gap_beats;
    wb_settings settings;
    bool enabled;
    bool snap;
    bool fill;
    const char *cue; /* or NULL */
    wb_properties cue_properties;
    const void *game; /* NULL if it only makes cues */
} wb_rule;

/* Why a spawn is in the level. */
typedef struct {
    const char *rule;
    const char *source;
    double strength;
    const char *formation; /* or NULL */
    double frequency;      /* or WB_NOT_GIVEN */
    int note;              /* the same */
} wb_cause;

/* A spawn that a designer or a script put at a time. */
typedef struct {
    const char *id; /* or NULL */
    wb_when at;
    wb_when duration;
    wb_when warning;
    bool extra;
    bool is_edit;
    wb_properties properties;
    wb_cause cause; /* its rule is NULL if none is given */
    const void *game;
} wb_placed_spawn;

typedef struct {
    const char *name;
    wb_when at;
    wb_when duration;
    wb_properties properties;
} wb_placed_cue;

/* What tells one spawn from the others on its sound. */
typedef struct {
    wb_when at;
    double x;
    wb_role role;
} wb_spawn_mark;

typedef struct {
    wb_spawn_mark deleted;
    const wb_spawn_mark *neighbours;
    size_t neighbour_count;
    bool crosses;
    bool placed;
} wb_deletion;

/* The recipe itself is the outermost region. */
typedef struct wb_region {
    const char *name;
    const char *section; /* or NULL */
    wb_when from;
    wb_when to;
    wb_when every;
    int repeat;
    int pattern;    /* the game's number for the one pattern to play here, or WB_NOT_GIVEN */
    long long seed; /* or WB_NOT_GIVEN */
    bool locked;
    bool is_edit;
    const char *const *mute; /* or NULL */
    wb_settings settings;
    const wb_rule *rules;
    size_t rule_count;
    const wb_placed_spawn *spawns;
    size_t spawn_count;
    const wb_placed_cue *cues;
    size_t cue_count;
    const struct wb_region *regions;
    size_t region_count;
} wb_region;

/* What a recipe says of the stages before generation, and after it. Texts belong to its JSON. */
typedef struct {
    wb_corrections corrections;
    double peaks_per_second; /* 0 if it is not given */
    const char *eq;          /* or NULL */
    const char *midi;        /* or NULL */
    const char *script;      /* or NULL */
    const char *look;        /* or NULL. Only the viewer reads the file that it may name. */
    int difficulty;
    long long seed;
} wb_recipe_inputs;

/* From `bar` on, bars take the random choices of bars numbered from `key`. */
typedef struct {
    int bar;
    int key;
} wb_bar_key;

typedef struct wb_recipe wb_recipe;

/* A game's part of the recipe. Each reader gets JSON that has passed its checks, takes its memory from the
 * recipe's arena, and reports whatever does not fit together to the JSON's reader. */
typedef struct {
    const char *game;
    bool has_only_cues; /* and no spawns. It puts the cues of each rule that has a `game` itself. */
    wb_game_fields fields;
    /* It runs first, so the others can use the names that it finds in the recipe's `game`. May be NULL. */
    const void *(*read_layer)(wb_recipe *recipe, const wb_json *json);
    /* Gives NULL for a rule that has a cue and says nothing of spawns. */
    const void *(*read_rule)(wb_recipe *recipe, const wb_json *json);
    const void *(*read_placed_spawn)(wb_recipe *recipe, const wb_json *json);
    /* Gives a region's `pattern`. NULL in a game that has none. */
    int (*read_pattern)(wb_recipe *recipe, const wb_json *json);
} wb_dialect;

struct wb_recipe {
    wb_arena arena;
    json_t *texts; /* the JSON that it was read from, into which its texts point */
    const wb_dialect *dialect;
    int generator;           /* its revision */
    char hash[WB_HASH_SIZE]; /* empty unless it came from wb_compile_recipe */
    int difficulty;
    const char *built_in_look; /* NULL if it names no look, or a file */
    double clear_seconds;
    double setting_defaults[WB_MOST_SETTINGS];
    const char *const *removals; /* or NULL */
    const wb_deletion *deletions;
    size_t deletion_count;
    wb_carried carried;
    const wb_bar_key *bar_keys;
    size_t bar_key_count;
    wb_region root;
    wb_texts warnings; /* from reading it, for the level to pass on */
    const void *game;
};

/* Checks and reads a recipe that extends nothing, as wb_flatten_recipe makes one. The caller frees it on
 * success. */
bool wb_recipe_read(json_t *flat, const wb_dialect *dialect, int difficulty, wb_recipe *recipe,
                    wb_error *error);
void wb_recipe_free(wb_recipe *recipe);

/* Whether it can be read at every difficulty. The error names the difficulty, unless all of them fail. */
bool wb_recipe_check(json_t *flat, const wb_dialect *dialect, wb_error *error);

bool wb_recipe_read_inputs(json_t *flat, wb_recipe_inputs *inputs, wb_error *error);

/* Whether a recipe's `look` is a file, and not a built-in look. Accepts NULL. */
bool wb_is_look_file(const char *look);

typedef enum { WB_ITEM_SPAWN, WB_ITEM_CUE, WB_ITEM_REGION } wb_item_kind;

/* Whether the recipe would take this as one more of its spawns, cues or regions. */
bool wb_recipe_check_item(wb_recipe *recipe, wb_item_kind kind, json_t *item, wb_error *error);

#endif
