/* The state of one generation, which each stage adds to. */
#ifndef WB_GENERATOR_PLAN_H
#define WB_GENERATOR_PLAN_H

#include "generator/generate.h"
#include "generator/music.h"
#include "generator/recipe/paths.h"

/* What a spawn's times and position are rounded to, as steps to a unit. */
#define WB_SPAWN_STEPS 1e3

/* One occurrence of a region. */
typedef struct {
    const wb_region *region;
    wb_origin origin;
    double start, end;
} wb_scope;

/* A time in which no region starts or ends. It lasts until the next. */
typedef struct {
    double start;
    const wb_scope *setters[WB_SETTINGS]; /* the last region to set each, or NULL */
    long long seed;
    int formation;
    bool locked;
} wb_stretch;

/* A few bars that play one formation. Returning music plays a part or the whole of an earlier phrase. */
typedef struct {
    double first_beat, end_beat, start, end, intensity;
    size_t origin; /* the phrase that it repeats, or itself */
    double shift;  /* beats later than the origin */
    int returns;   /* how many repeats lie between it and the origin */
    int key;       /* of its first bar, for randomness */
    wb_occasion occasion;
} wb_phrase;

typedef struct {
    wb_spawn spawn;
    size_t order; /* of proposal: the earlier one wins a place */
    bool fixed;   /* never moved or dropped */
    bool by_hand, dropped, shot, closes_lanes;
    wb_interval range;  /* that it may be moved in */
    double line;        /* where its formation means the ship to be, if it has one */
    const char *parent; /* an id */
    const char *formation;
    double frequency;
    int note;           /* MIDI, or -1 */
    json_t *cause;      /* as the recipe gave it, if it did */
    json_t *properties; /* the recipe's, with curves that count from `origin` */
    const wb_origin *origin;
} wb_planned;

typedef struct {
    const wb_hand_cue *cue;
    const wb_origin *origin;
    double time;
    size_t order;
} wb_planned_cue;

typedef struct {
    wb_laid_path laid;
    wb_path path;
} wb_planned_path;

typedef struct {
    const wb_analysis *analysis;
    const wb_recipe *recipe;
    const wb_midi *midi;
    long long seed;
    double thinning; /* scales the rates of rules that fill, so that a very long track fits the limit */
    wb_arena arena;
    wb_grid grid;
    wb_planned_path *paths; /* as the recipe numbers them */
    WB_LIST(wb_scope) scopes;
    WB_LIST(wb_stretch) stretches;
    WB_LIST(wb_phrase) phrases;
    wb_doubles taken, placed; /* the sorted moments of earlier rules, and of hand-placed spawns but extras */
    bool has_placed;
    WB_LIST(wb_planned) spawns;
    json_t *ids; /* every id given so far, and whether it is removed */
    WB_LIST(wb_planned_cue) cues;
    WB_LIST(wb_waypoint) route;
    WB_LIST(wb_level_warning) warnings;
} wb_plan;

/* A negative time concerns the whole level. */
void wb_plan_warn(wb_plan *plan, double time, const char *format, ...) WB_PRINTF(3);
const char *wb_plan_text(wb_plan *plan, const char *format, ...) WB_PRINTF(2);

static inline wb_route wb_plan_route(const wb_plan *plan) {
    return (wb_route){plan->route.items, plan->route.count};
}

wb_curve_input wb_plan_moment(const wb_plan *plan, const wb_origin *origin, double time);

/* Sets `appear`, `leave` and the rest of a flight from its `time`, `x` and prototype. */
void wb_plan_flight(const wb_plan *plan, wb_spawn *spawn, int path, double warning_seconds);
/* Moves a spawn sideways. One that is aimed keeps its start. */
void wb_plan_move(wb_planned *planned, double x);

/* Adds a spawn under `name`, or `name#2` and so on if that is taken, unless the recipe removes that id. */
void wb_plan_add(wb_plan *plan, const wb_planned *planned, const char *name);

void wb_plan_free(wb_plan *plan);

#endif
