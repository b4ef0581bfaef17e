/* A lock and the edits bring spawns that are fixed. If the route suits them already, nothing else changes.
 * Otherwise it is searched again around them, and the generated spawns there make way. */
#include "generator/games/ship/patches.h"

#include "generator/games/ship/bursts.h"
#include "generator/games/ship/lanes.h"
#include "generator/games/ship/reroll.h"
#include "generator/games/ship/search.h"
#include "generator/games/ship/settle.h"
#include "generator/games/ship/shots.h"
#include "generator/recipe/deletion.h"

/* The route may change this long before and after a spawn, which is twice what it takes to cross the field.
 */
#define DETOUR_SECONDS 1.5
/* Spawns that cross further apart than this are clear of each other, and of each other's part of the route.
 */
#define NEIGHBOUR_SECONDS 0.3

typedef WB_LIST(wb_interval) span_list;

static wb_interval span_of(const wb_patch *patch) {
    return (wb_interval){patch->scope->start, patch->scope->end};
}

static void begin_lock(wb_ship_plan *plan, wb_interval span) {
    WB_EACH (candidate, &plan->candidates) {
        double time = candidate->spawn.time;
        candidate->dropped =
            (candidate->rule || candidate->is_locked) && time >= span.low && time < span.high;
    }
    wb_sweep_candidates(plan);
    WB_PUSH(&plan->locked_spans, span);
}

static void apply_deletion(wb_ship_plan *plan, const wb_deletion *deletion) {
    const wb_origin *origin = &wb_root_scope(plan->common)->origin;
    double time = wb_when_seconds(deletion->deleted.at, origin);
    double reach = wb_deletion_reach(deletion->crosses);
    size_t count = plan->candidates.count;
    for (size_t i = wb_first_candidate_from(plan, count, time - reach); i < count; i++) {
        wb_candidate *candidate = &plan->candidates.items[i];
        if (candidate->spawn.time > time + reach)
            break;
        bool is_placed = !candidate->rule && !candidate->is_locked;
        if (is_placed == deletion->placed && candidate->spawn.crosses == deletion->crosses &&
            wb_deletes(deletion, origin, &candidate->spawn))
            candidate->dropped = true;
    }
}

/* The level is finished before any edit, so that an edit adds nothing elsewhere and can be forgotten exactly.
 */
static void begin_edits(wb_ship_plan *plan) {
    const wb_recipe *recipe = plan->common->recipe;
    if (plan->has_rerolls_or_locks && plan->tuning.settling.closes_any_minute)
        wb_close_open_lanes(plan);
    wb_fire_bursts(plan);
    wb_sweep_candidates(plan);
    WB_EACH (candidate, &plan->candidates) {
        if (candidate->is_locked)
            candidate->fixed = false;
        if (recipe->removals)
            candidate->dropped = wb_plan_removes(plan->common, candidate->spawn.id);
    }
    for (size_t i = 0; i < recipe->deletion_count; i++)
        apply_deletion(plan, &recipe->deletions[i]);
}

void wb_begin_ship_patch(wb_ship_plan *plan, const wb_patch *patch) {
    plan->patch = patch;
    if (patch->kind == WB_PATCH_EDITS) {
        begin_edits(plan);
        return;
    }
    plan->has_rerolls_or_locks = true;
    if (patch->kind == WB_PATCH_REROLL)
        wb_begin_reroll(plan, span_of(patch));
    else
        begin_lock(plan, span_of(patch));
}

static bool is_touched(const wb_ship_plan *plan, const wb_candidate *candidate) {
    double when;
    return !candidate->dropped && wb_is_threat(&candidate->spawn) &&
           wb_route_touches(wb_planned_route(plan), &plan->recipe->ship, &candidate->spawn, &when);
}

static bool is_spoiled(const wb_ship_plan *plan, const wb_candidate *candidate) {
    if (wb_is_crossing_pickup(&candidate->spawn))
        return !candidate->dropped &&
               !wb_route_meets(wb_planned_route(plan), &plan->recipe->ship, &candidate->spawn);
    return is_touched(plan, candidate);
}

/* The spans in which the route must be searched again for the patch's spawns, in order and apart. */
static span_list list_detours(const wb_ship_plan *plan, const wb_patch *patch) {
    span_list detours = {0};
    WB_EACH (candidate, &plan->candidates) {
        if (candidate->settled || !candidate->fixed || !is_spoiled(plan, candidate))
            continue;
        wb_interval span = {candidate->spawn.time, candidate->spawn.time};
        if (patch->kind == WB_PATCH_LOCK)
            span = span_of(patch);
        span = (wb_interval){wb_rest_before(plan, span.low - DETOUR_SECONDS).time,
                             wb_rest_after(plan, span.high + DETOUR_SECONDS).time};
        if (detours.count && span.low <= WB_LAST(&detours)->high)
            WB_LAST(&detours)->high = span.high;
        else
            WB_PUSH(&detours, span);
    }
    return detours;
}

static bool has_fixed_spawn_that(const wb_ship_plan *plan, wb_interval span,
                                 bool (*test)(const wb_ship_plan *, const wb_candidate *)) {
    WB_EACH (candidate, &plan->candidates)
        if (candidate->fixed && wb_interval_holds(span, candidate->spawn.time) && test(plan, candidate))
            return true;
    return false;
}

static void unsettle(wb_ship_plan *plan, wb_interval span) {
    WB_EACH (candidate, &plan->candidates) {
        const wb_spawn *spawn = &candidate->spawn;
        /* One with a path may slide along the line at any time of its flight. */
        wb_interval near_line = spawn->path ? (wb_interval){spawn->appear, spawn->leave}
                                            : (wb_interval){spawn->time, spawn->time};
        bool is_near =
            near_line.high >= span.low - NEIGHBOUR_SECONDS && near_line.low <= span.high + NEIGHBOUR_SECONDS;
        if (is_near && !candidate->fixed)
            candidate->settled = false;
    }
}

static void search_detours(wb_ship_plan *plan, const span_list *detours) {
    wb_interval whole = {-INFINITY, INFINITY};
    bool is_at_seam = false;
    WB_EACH (span, detours) {
        wb_waypoint entry = wb_rest_before(plan, span->low);
        wb_waypoint exit = wb_rest_after(plan, span->high);
        wb_search_route_between(plan, entry, exit, false);
        if (has_fixed_spawn_that(plan, *span, is_spoiled))
            wb_search_route_between(plan, entry, exit, true);
        unsettle(plan, *span);
        is_at_seam |=
            plan->common->loop_seconds > 0 && (span->low == 0 || span->high == plan->common->loop_seconds);
    }
    if (has_fixed_spawn_that(plan, whole, is_at_seam ? is_spoiled : is_touched))
        wb_search_route(plan, true);
    else if (!is_at_seam)
        return;
    unsettle(plan, whole);
}

/* A lock never stops a level from being made, as when two were made with different seeds and no ship can get
 * from one to the other. */
static void loosen_spoiled_locks(wb_ship_plan *plan) {
    WB_EACH (candidate, &plan->candidates) {
        if (!candidate->is_locked || !candidate->fixed || !is_spoiled(plan, candidate))
            continue;
        candidate->fixed = false;
        candidate->settled = false;
        wb_plan_warn(plan->common, candidate->spawn.time,
                     "The locked spawn \"%s\" had to make way for the route.", candidate->spawn.id);
    }
}

static void fit_fixed_spawns(wb_ship_plan *plan, const wb_patch *patch) {
    span_list detours = list_detours(plan, patch);
    if (patch->kind == WB_PATCH_EDITS)
        WB_EACH (candidate, &plan->candidates)
            if (!candidate->settled && candidate->fixed) /* whatever it stands on makes way */
                unsettle(plan, (wb_interval){candidate->spawn.time, candidate->spawn.time});
    if (detours.count) {
        search_detours(plan, &detours);
        loosen_spoiled_locks(plan);
    }
    WB_CLEAR(&detours);
    wb_agree_with_route(plan);
}

static bool has_new_spawns(const wb_ship_plan *plan) {
    return plan->candidates.count && !WB_LAST(&plan->candidates)->settled;
}

bool wb_settle_ship_patch(wb_ship_plan *plan, const wb_patch *patch, wb_error *error) {
    if (patch->kind == WB_PATCH_REROLL) {
        wb_settle_reroll(plan, span_of(patch));
    } else if (has_new_spawns(plan)) {
        wb_sort_candidates(plan);
        fit_fixed_spawns(plan, patch);
    }
    if (patch->kind == WB_PATCH_EDITS)
        wb_find_parents(plan);
    wb_sweep_candidates(plan);
    plan->patch = NULL;
    if (patch->kind != WB_PATCH_EDITS)
        return true;
    wb_warn_of_missed_pickups(plan);
    return wb_check_fixed_spawns(plan, error);
}
