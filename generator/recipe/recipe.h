/* A recipe at one difficulty, read into values. docs/recipes.md says what each means. */
#ifndef WB_GENERATOR_RECIPE_RECIPE_H
#define WB_GENERATOR_RECIPE_RECIPE_H

#include <stdint.h>

#include "analyzer/analysis.h"
#include "generator/recipe/values.h"
#include "level/model.h"

#define WB_RECIPE_FORMAT "warpbeat.recipe"
#define WB_LARGEST_SEED 4294967295.0
enum {
    WB_RECIPE_VERSION = 1,
    WB_MOST_RECIPE_BYTES = 4 << 20,
    WB_DEEPEST_REGION = 32,
    WB_MOST_NAME_BYTES = 64
};

/* Numbers that the recipe, a rule or a region may set. A region's word is the last, then the rule's. */
typedef enum {
    WB_SET_RATE,     /* moments a second */
    WB_SET_DENSITY,  /* multiplies the rate; those of the recipe, the rule and the region all apply */
    WB_SET_WARNING,  /* seconds from appearing to crossing */
    WB_SET_GAP,      /* between the ship on its line and a threat beside it */
    WB_SET_EFFORT,   /* the share of the ship's reach that a formation asks for */
    WB_SET_RECOVERY, /* the least seconds between a formation's accents */
    WB_SET_SPACING,  /* the least seconds between any two moments */
    WB_SETTINGS
} wb_setting;

typedef struct {
    wb_curve curves[WB_SETTINGS];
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
} wb_source_kind;
extern const char *const wb_source_names[];

enum { WB_MIDI_NOTES = 128 };

typedef struct {
    wb_source_kind kind;
    wb_curve weight;
    int parts;                 /* of a beat */
    int band;                  /* of an onset, or -1 */
    wb_interval hz;            /* of a peak */
    bool notes[WB_MIDI_NOTES]; /* of MIDI */
    int channel, track, drums; /* each -1 for any */
} wb_source;

typedef enum {
    WB_PLACE_GRAY,
    WB_PLACE_PITCH,
    WB_PLACE_SWEEP,
    WB_PLACE_RANDOM,
    WB_PLACE_FIXED,
    WB_PLACE_ZIGZAG,
    WB_PLACE_KIT
} wb_place_kind;

typedef struct {
    wb_place_kind kind;
    wb_curve low, high;
    wb_interval hz;           /* for pitch; if empty, each phrase's own range */
    wb_when period;           /* for a sweep */
    const wb_interval *notes; /* for a kit: a range for each MIDI note, with low over high where unset */
} wb_place;

/* Where a piece stands, against the line that the ship is meant to fly. */
typedef enum {
    WB_AT_LINE,
    WB_AT_INSIDE,
    WB_AT_OUTSIDE,
    WB_AT_BOTH,
    WB_AT_WALL,
    WB_AT_BEHIND,
    WB_AT_BRINK,
    WB_AT_TONES
} wb_piece_place;

typedef struct {
    wb_choice spawn, path;
    wb_piece_place at;
    wb_curve gap, chance; /* the gap multiplies the setting */
    bool shot;
    json_t *properties;
} wb_piece;

typedef struct {
    const wb_piece *items;
    size_t count;
} wb_pieces;

typedef enum { WB_FOR_ANY, WB_FOR_DROP, WB_FOR_LULL } wb_occasion;

typedef struct {
    const char *name;
    wb_place line;
    wb_occasion occasion;
    wb_interval intensity;
    wb_curve density, accents;
    wb_pieces on_accent, between, lead;
} wb_formation;

typedef struct {
    const char *name;
    const wb_source *sources;
    size_t source_count;
    const char *const *sections; /* NULL for all */
    wb_curve strength, min_gap_seconds;
    wb_when min_gap_beats;
    wb_settings settings;
    bool enabled, snap, fill, close_lanes;
    wb_choice formations; /* if there are none, the rule places one piece itself */
    wb_formation own;
} wb_rule;

typedef struct {
    const char *id, *parent; /* may be NULL */
    wb_when at, duration, warning;
    int prototype, path; /* path 0 is a straight flight */
    double x;
    wb_point from; /* y is 0 if it is not given */
    bool mirror, movable, extra;
    json_t *properties, *cause;
} wb_hand_spawn;

typedef struct {
    const char *name;
    wb_when at, duration;
    json_t *properties;
} wb_hand_cue;

/* The recipe itself is the outermost region. */
typedef struct wb_region {
    const char *name, *section;
    wb_when from, to, every;
    int repeat, formation; /* the formation is -1 to leave the choice to the rules */
    long long seed;        /* -1 if it is not given */
    bool locked;
    const char *const *mute;
    wb_settings settings;
    const wb_rule *rules;
    const wb_hand_spawn *spawns;
    const wb_hand_cue *cues;
    const struct wb_region *regions;
    size_t rule_count, spawn_count, cue_count, region_count;
} wb_region;

/* What a recipe says of the stages before generation. Texts belong to its JSON. */
typedef struct {
    wb_corrections corrections;
    double peaks_per_second;        /* 0 if it is not given */
    const char *eq, *midi, *script; /* may be NULL */
    int difficulty;
    long long seed;
} wb_recipe_inputs;

typedef struct {
    wb_arena arena;
    json_t *json;
    wb_recipe_inputs inputs;
    wb_ship ship;
    double depth, clear_seconds;
    /* Each list of names ends with NULL. Path 0 is the straight one. */
    const char *const *prototype_names, *const *path_names, *const *formation_names;
    const wb_prototype *prototypes;
    const wb_formation *formations;
    size_t prototype_count, path_count, formation_count;
    const char *const *removals;
    const struct wb_bar_key { int bar, key; } * bar_keys;
    size_t bar_key_count;
    wb_region root;
} wb_recipe;

/* Reads a recipe that extends nothing, as wb_flatten_recipe makes one. The caller frees it on success. */
bool wb_recipe_read(json_t *flat, int difficulty, wb_recipe *recipe, wb_error *error);
void wb_recipe_free(wb_recipe *recipe);

bool wb_recipe_read_inputs(json_t *flat, wb_recipe_inputs *inputs, wb_error *error);

#endif
