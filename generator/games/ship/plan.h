/* The ship game's state while a level is made: the spawns that have been proposed, and the route through
 * them. */
#ifndef WB_GENERATOR_GAMES_SHIP_PLAN_H
#define WB_GENERATOR_GAMES_SHIP_PLAN_H

#include "generator/games/ship/recipe/recipe.h"
#include "generator/games/ship/tuning.h"
#include "rules/ship/contact.h"

/* The route's waypoints lie on lanes, this many steps across the field. A step is two thirds of a usual
 * ship's radius, and the search's time grows with the square of their number. */
#define WB_LANE_STEPS 50.0

/* A spawn that may yet be moved or dropped. */
typedef struct {
    wb_spawn spawn; /* its flight and prototype; the rest is filled in with the level */
    size_t order;   /* of proposal: the earlier one wins a place */
    wb_cause cause;
    const wb_properties *properties;
    const wb_scope *scope;
    const wb_rule *rule; /* NULL if it was placed */
    const char *parent;  /* an id, or NULL */

    bool fixed;        /* never moved or dropped */
    wb_interval range; /* that it may be moved in */
    bool has_line;     /* it is part of a formation */
    double line;       /* where that means the ship to be */
    bool is_shot;
    bool closes_lanes;
    bool dropped;
} wb_candidate;

/* The formation that one seed gives each phrase, for one rule. */
typedef struct {
    const wb_rule *rule;
    const wb_scope *scope;
    long long seed;
    int *formations; /* WB_NOT_GIVEN where none has any weight */
} wb_formation_schedule;

typedef struct {
    wb_plan *common;
    const wb_ship_recipe *recipe;
    wb_ship_tuning tuning;
    wb_laid_path *paths;            /* as the recipe numbers them */
    wb_formation_schedule schedule; /* the last that was drawn */
    WB_LIST(wb_candidate) candidates;
    bool has_placed_in_play;
    WB_LIST(wb_waypoint) route;
} wb_ship_plan;

/* Lays out the paths at the track's tempo, and gives the level its prototypes. Returns NULL on failure. */
wb_ship_plan *wb_ship_plan_create(wb_plan *common, wb_error *error);
void wb_ship_plan_destroy(wb_ship_plan *plan);

static inline wb_route wb_planned_route(const wb_ship_plan *plan) {
    return (wb_route){plan->route.items, plan->route.count};
}

/* Sets `appear`, `leave` and the rest of a flight from its `time`, `x` and prototype, and its `from` if it
 * has one. */
void wb_set_flight(const wb_ship_plan *plan, wb_spawn *spawn, int path, double warning_seconds);

/* Moves it sideways. One that is aimed keeps its start. */
void wb_move_candidate(wb_candidate *candidate, double x);

/* Adds a copy under the wanted id or the next that is free. Returns false if the recipe removes that id. */
bool wb_add_candidate(wb_ship_plan *plan, const wb_candidate *candidate, const char *wanted_id);

/* By time, and then by order of proposal. */
void wb_sort_candidates(wb_ship_plan *plan);

/* The index of the first at or after a time, among the first `count`, which are sorted. */
static inline size_t wb_first_candidate_from(const wb_ship_plan *plan, size_t count, double time) {
    return WB_FIRST_FROM(plan->candidates.items, count, spawn.time, time);
}

#endif
