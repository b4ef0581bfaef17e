/* The plan: what one run of the generator knows of the music and the recipe, whatever the game. Each stage
 * adds to it, and the game keeps its spawns beside it. */
#ifndef WB_GENERATOR_SELECT_PLAN_H
#define WB_GENERATOR_SELECT_PLAN_H

#include "base/name_map.h"
#include "generator/midi/midi.h"
#include "generator/recipe/recipe.h"
#include "generator/select/music.h"
#include "generator/select/tuning.h"

/* A spawn's times and position are rounded to thousandths. */
#define WB_SPAWN_STEPS 1e3
#define WB_MILLISECOND 1e-3

/* So that a time on a beat is not put before it by rounding. */
#define WB_BEAT_TOLERANCE 1e-6

/* One occurrence of a region. */
typedef struct {
    const wb_region *region;
    wb_origin origin;
    double start, end;
    size_t lock; /* the index of the lock that it is or lies in, if that is a patch; otherwise 0 */
} wb_scope;

/* A time in which no region starts or ends, with what the regions over it say. It lasts until the next. */
typedef struct {
    double start;
    const wb_scope *setters[WB_MOST_SETTINGS]; /* the last region to set each, or NULL */
    long long seed;
    int pattern; /* or WB_NOT_GIVEN */
    bool locked;
} wb_stretch;

typedef WB_LIST(wb_phrase) wb_phrases;

typedef struct {
    wb_cue cue;
    size_t order; /* in which it was added, which settles ties in time */
} wb_planned_cue;

/* Why a level is not fair: a spawn that the designer placed cannot be passed or reached. */
typedef struct {
    wb_error error; /* its message is empty if there is no such spawn */
    char spawn_id[256];
} wb_refusal;

typedef struct {
    const wb_analysis *heard; /* the track's analysis */
    const wb_recipe *recipe;
    const wb_midi *midi; /* or NULL */
    wb_select_tuning tuning;
    long long seed;
    wb_refusal *refusal; /* see wb_generate_options */
    double thinning;     /* scales the rates of rules that fill, so that a very long track fits the limit */
    wb_level *level;     /* the one being made. Its arena holds the grid and the plan's texts. */
    wb_grid grid;
    const wb_analysis *analysis; /* what is composed to: `heard`, but for what the recipe carries */
    double loop_seconds;         /* after which the track repeats, or 0 */

    WB_LIST(wb_scope) scopes; /* the first is the recipe itself, and each comes before those inside it */
    WB_LIST(wb_stretch) stretches;
    wb_phrases phrases;
    wb_character character;
    wb_doubles drive;   /* at WB_INTENSITY_RATE */
    wb_interval climax; /* empty if there is none */

    const wb_scope *reroll; /* the region that is being composed again, or NULL */

    /* Sorted times that rules keep clear of. */
    wb_doubles taken;    /* by earlier rules */
    wb_doubles reserved; /* by placed spawns */

    wb_name_map ids;      /* see wb_plan_claim_id */
    wb_name_map removals; /* the ids that the recipe removes, and whether each has been met */
    size_t spawn_count;
    WB_LIST(wb_planned_cue) cues;
    WB_LIST(wb_level_warning) warnings;
} wb_plan;

/* Takes up the grid and the recipe's removals. The members above `level` must be set. */
void wb_plan_begin(wb_plan *plan);
/* Frees the level too, unless that has been taken and set to NULL. */
void wb_plan_free(wb_plan *plan);

/* `time` may be WB_WHOLE_LEVEL. */
void wb_plan_warn(wb_plan *plan, double time, const char *format, ...) WB_PRINTF(3);

/* Texts that last as long as the level. `text` may be NULL. */
const char *wb_plan_format(wb_plan *plan, const char *format, ...) WB_PRINTF(2);
const char *wb_plan_keep(wb_plan *plan, const char *text);

/* "name@position", the id of the first spawn of a rule or a region at that time. */
const char *wb_plan_id_at(wb_plan *plan, const char *name, double time);

/* Gives `wanted`, or `wanted#2` and so on if that is taken. */
const char *wb_plan_claim_id(wb_plan *plan, const char *wanted);
/* Frees the id of a spawn that has been taken out. */
void wb_plan_release_id(wb_plan *plan, const char *id);
/* Whether the recipe removes that id. If so, the game must leave the spawn out. */
bool wb_plan_removes(wb_plan *plan, const char *id);
/* Warns of each removal that met no spawn. */
void wb_plan_check_removals(wb_plan *plan);

/* A placed spawn makes the level unfair, for the reason in `error`. Returns whether the level is to be made
 * all the same, for an editor to show. */
bool wb_plan_keeps_refusal(wb_plan *plan, const char *spawn_id, const wb_error *error);

/* A level this far over the limit will be made again with fewer spawns, so adding more is wasted. */
static inline bool wb_plan_is_overfull(const wb_plan *plan) {
    return plan->spawn_count > 2UL * WB_MOST_SPAWNS;
}

static inline const wb_scope *wb_root_scope(const wb_plan *plan) {
    return &plan->scopes.items[0];
}

/* False for the later repeats of a region that has nothing inside it, so that it is warned of once. */
static inline bool wb_is_first_occurrence(const wb_plan *plan, const wb_scope *scope) {
    return scope == wb_root_scope(plan) || scope[-1].region != scope->region;
}

/* Whether its seed is laid over the finished level, and not composed with the rest. */
static inline bool wb_is_reroll_patch(const wb_plan *plan, const wb_scope *scope) {
    return scope->region->seed != WB_NOT_GIVEN &&
           (scope->region->is_edit || plan->tuning.rerolls_are_patches);
}

static inline double wb_round_spawn(double value) {
    return wb_round(value, WB_SPAWN_STEPS);
}

void wb_plan_add_cue(wb_plan *plan, wb_cue cue);

/* Where to read a curve of something in that scope. */
wb_curve_input wb_curve_input_at(const wb_plan *plan, const wb_scope *scope, double time);

/* The same for a choice that holds for a whole phrase. A repeat is read at its original's intensity, so that
 * it comes out alike. */
wb_curve_input wb_curve_input_for_phrase(const wb_scope *scope, const wb_phrase *phrase);

#endif
