/* The ship game's part of a recipe, read into values. docs/recipe-keys.md says what each means. */
#ifndef WB_GENERATOR_GAMES_SHIP_RECIPE_RECIPE_H
#define WB_GENERATOR_GAMES_SHIP_RECIPE_RECIPE_H

#include "generator/games/ship/recipe/path_layout.h"
#include "generator/select/rhythm.h"

/* The field runs from x = 0 to 1. */
#define WB_MID_FIELD 0.5

typedef enum { WB_SET_GAP = WB_FIRST_GAME_SETTING, WB_SET_EFFORT, WB_SET_RISK } wb_ship_setting;

/* The index of the path that every recipe has. */
enum { WB_STRAIGHT = 0 };

typedef enum {
    WB_PLACE_GRAY,
    WB_PLACE_PITCH,
    WB_PLACE_SWEEP,
    WB_PLACE_RANDOM,
    WB_PLACE_FIXED,
    WB_PLACE_ZIGZAG,
    WB_PLACE_KIT,
    WB_PLACE_MELODY,
} wb_place_kind;

/* A way to spread moments across the field. */
typedef struct {
    wb_place_kind kind;
    wb_curve low, high;
    wb_interval hz;           /* for pitch; 0 to 0 for each phrase's own range */
    wb_when period;           /* for a sweep */
    const wb_interval *notes; /* NULL, or a range for each MIDI note, with low over high where it has none */
} wb_place;

/* Where a piece stands, against the line that the ship is meant to fly. */
typedef enum {
    WB_AT_LINE,
    WB_AT_INSIDE,  /* of the turn */
    WB_AT_OUTSIDE, /* the same */
    WB_AT_BOTH,    /* one on each side */
    WB_AT_WALL,    /* all the way to each edge */
    WB_AT_BEHIND,  /* where the ship was at the accent before */
    WB_AT_BRINK,   /* beside the moment's last threat */
    WB_AT_TONES,   /* at the pitches of the other tones */
} wb_stance;

typedef enum { WB_BURST_RING, WB_BURST_FAN, WB_BURST_SPIRAL, WB_BURST_AIMED } wb_burst_kind;

/* Shots that an enemy fires together, timed by when they are fired. */
typedef struct {
    wb_burst_kind kind;
    int count;
    double spread; /* degrees */
    double turn;   /* degrees to the right of straight at the ship's line */
    wb_when over;  /* from the first shot to the end of the burst */
    double speed;  /* or 0 for that of other spawns */
    int shooter;   /* a prototype, or WB_NOT_GIVEN */
} wb_burst_recipe;

typedef struct {
    wb_choice prototypes;
    wb_choice paths; /* empty for a straight flight */
    wb_stance stance;
    wb_curve gap; /* multiplies the setting */
    wb_curve chance;
    bool is_shot;
    const wb_burst_recipe *burst; /* or NULL */
    wb_idea_stage stage;          /* the first at which it plays */
    wb_properties properties;
} wb_piece;

typedef struct {
    const wb_piece *items;
    size_t count;
} wb_pieces;

typedef struct {
    const char *name; /* NULL for a rule's own */
    wb_place line;
    wb_occasion occasion;
    wb_interval intensity;
    double suits[WB_TRAITS]; /* or WB_NOT_GIVEN */
    wb_rhythm_style style;
    wb_pieces on_accent;
    wb_pieces between;
    wb_pieces lead;
} wb_formation;

/* A wb_rule's `game`. */
typedef struct {
    wb_choice formations;
    wb_formation own; /* if there are no formations: one piece on the line at every moment */
    bool close_lanes;
} wb_ship_rule;

/* A wb_placed_spawn's `game`. */
typedef struct {
    int prototype;
    int path;
    double x;
    wb_point from;      /* y is 0 if it is not given */
    const char *parent; /* an id, or NULL */
    bool mirror;
    bool movable;
    const wb_burst_recipe *burst; /* or NULL */
    bool has_heading;
    double heading; /* degrees, as a burst's `turn` */
} wb_ship_placed_spawn;

/* A wb_recipe's `game`. Each list of names ends with NULL. */
typedef struct {
    wb_ship ship;
    double depth;

    const char *const *prototype_names;
    const wb_prototype *prototypes; /* their properties are in the next */
    const wb_properties *prototype_properties;
    size_t prototype_count;

    const char *const *path_names;
    const wb_path_recipe *paths; /* WB_STRAIGHT has no legs */
    size_t path_count;

    const char *const *formation_names;
    const wb_formation *formations;
    size_t formation_count;
} wb_ship_recipe;

extern const wb_dialect wb_ship_dialect;

static inline const wb_ship_rule *wb_ship_rule_of(const wb_active_rule *active) {
    return active->rule->game;
}

static inline bool wb_has_formations(const wb_active_rule *active) {
    return wb_ship_rule_of(active)->formations.count > 0;
}

#endif
