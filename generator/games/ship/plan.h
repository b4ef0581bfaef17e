/* The ship game's state while a level is made: the spawns that have been proposed, and the route through
 * them. */
#ifndef WB_GENERATOR_GAMES_SHIP_PLAN_H
#define WB_GENERATOR_GAMES_SHIP_PLAN_H

#include "generator/games/game.h"
#include "generator/games/ship/recipe/recipe.h"
#include "generator/games/ship/tuning.h"
#include "rules/ship/contact.h"

/* The route's waypoints lie on lanes, this many steps across the field. A step is two thirds of a usual
 * ship's radius, and the search's time grows with the square of their number. */
#define WB_LANE_STEPS 50.0

typedef WB_LIST(wb_waypoint) wb_waypoints;

/* A spawn that may yet be moved or dropped. */
typedef struct {
    wb_spawn spawn; /* its flight and prototype; the rest is filled in with the level */
    size_t order;   /* of proposal: the earlier one wins a place */
    wb_cause cause;
    const wb_properties *properties;
    const wb_scope *scope;
    const wb_rule *rule;           /* NULL if it was placed */
    const wb_formation *formation; /* that its passage plays, or NULL */
    const char *parent;            /* an id, or NULL */

    bool fixed;        /* never moved or dropped */
    wb_interval range; /* that it may be moved in */
    bool has_line;     /* it is part of a formation */
    double line;       /* where that means the ship to be */
    bool is_shot;
    bool has_parent_in_another_lap;
    bool closes_lanes;
    bool is_set_piece; /* it enters with the climax */
    bool is_locked;    /* it was placed by a lock that is a patch */
    bool settled;      /* it agrees with the route, so a patch need not look at it */
    bool dropped;
} wb_candidate;

/* A burst that is yet to be fired. */
typedef struct {
    const wb_burst_recipe *recipe;
    wb_candidate
        shot; /* what each of its shots starts as, with the time of firing and the warning of other spawns */
    const char *wanted_id;
} wb_planned_burst;

/* A hit on one parking spot that the level relies on. A reroll that takes it away owes one near `due`. */
typedef struct {
    int spot;
    double due;
    double time; /* of the hit that serves now */
} wb_lane_duty;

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
    WB_LIST(wb_laid_path *) paths;  /* as the recipe numbers them, and then those made from them */
    wb_name_map made_paths;         /* from their names to their numbers */
    wb_formation_schedule schedule; /* the last that was drawn */
    WB_LIST(wb_candidate) candidates;
    size_t proposed; /* candidates so far, with those that have gone */
    bool has_placed_in_play;
    WB_LIST(wb_planned_burst) bursts;
    wb_waypoints route;

    /* For the patches. */
    const wb_patch *patch; /* the one being added, or NULL */
    bool has_rerolls_or_locks;
    wb_waypoint entry, exit;       /* between which a reroll may change the route */
    const wb_formation **replaced; /* for each phrase, what it played before this reroll; or NULL */
    WB_LIST(wb_lane_duty) lane_duties;
    WB_LIST(wb_interval) locked_spans;
} wb_ship_plan;

/* Lays out the paths at the track's tempo, and gives the level its prototypes. Returns NULL on failure. */
wb_ship_plan *wb_ship_plan_create(wb_plan *common, wb_error *error);
void wb_ship_plan_destroy(wb_ship_plan *plan);

static inline wb_route wb_planned_route(const wb_ship_plan *plan) {
    return (wb_route){plan->route.items, plan->route.count, plan->common->loop_seconds};
}

/* Sets `appear`, `leave` and the rest of a flight from its `time`, `x`, `duration` and prototype, and its
 * `from` if it has one. */
void wb_set_flight(const wb_ship_plan *plan, wb_spawn *spawn, int path, double warning_seconds);

/* Moves it sideways. One that is aimed keeps its start. */
void wb_move_candidate(wb_candidate *candidate, double x);

/* Adds a copy under the wanted id or the next that is free. Returns false if the recipe removes that id. */
bool wb_add_candidate(wb_ship_plan *plan, const wb_candidate *candidate, const char *wanted_id);

/* Takes out those that are dropped, frees their ids, and marks the rest as settled. */
void wb_sweep_candidates(wb_ship_plan *plan);

static inline bool wb_is_live_threat(const wb_candidate *candidate) {
    return !candidate->dropped && wb_is_crossing_threat(&candidate->spawn);
}

/* By time, and then by order of proposal. */
void wb_sort_candidates(wb_ship_plan *plan);

/* The index of the first at or after a time, among the first `count`, which are sorted. */
static inline size_t wb_first_candidate_from(const wb_ship_plan *plan, size_t count, double time) {
    return WB_FIRST_FROM(plan->candidates.items, count, spawn.time, time);
}

#endif
