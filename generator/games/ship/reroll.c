#include "generator/games/ship/reroll.h"

#include "generator/games/ship/lanes.h"
#include "generator/games/ship/search.h"
#include "generator/games/ship/settle.h"
#include "generator/games/ship/shots.h"

/* A spawn that crosses at an edge can touch the ship for about this long to each side. */
#define EDGE_SECONDS 0.25

static bool is_inside(wb_interval span, double time) {
    return time >= span.low && time < span.high;
}

static void note_replaced(wb_ship_plan *plan, const wb_candidate *candidate) {
    const wb_phrases *phrases = &plan->common->phrases;
    size_t next =
        WB_FIRST_FROM(phrases->items, phrases->count, start, candidate->spawn.time + WB_MILLISECOND / 2);
    if (next > 0 && candidate->formation && candidate->formation->name)
        plan->replaced[next - 1] = candidate->formation;
}

/* An enemy stays if it is the set piece, or has shots outside the passage. */
static void drop_generated(wb_ship_plan *plan, wb_interval span) {
    wb_name_map needed = {0};
    WB_EACH (candidate, &plan->candidates)
        if (candidate->parent && !is_inside(span, candidate->spawn.time))
            wb_name_map_set(&needed, candidate->parent, true);
    WB_EACH (candidate, &plan->candidates) {
        if (!candidate->rule || !is_inside(span, candidate->spawn.time) || candidate->is_set_piece)
            continue;
        note_replaced(plan, candidate);
        candidate->dropped = !wb_name_map_find(&needed, candidate->spawn.id);
    }
    wb_name_map_free(&needed);
    wb_sweep_candidates(plan);
}

static void drop_bursts(wb_ship_plan *plan, wb_interval span) {
    size_t kept = 0;
    WB_EACH (burst, &plan->bursts) {
        if (burst->shot.rule && is_inside(span, burst->shot.spawn.time))
            continue;
        plan->bursts.items[kept] = *burst;
        kept++;
    }
    plan->bursts.count = kept;
}

void wb_begin_reroll(wb_ship_plan *plan, wb_interval span) {
    wb_free((void *)plan->replaced);
    plan->replaced = WB_NEW(const wb_formation *, plan->common->phrases.count);
    drop_generated(plan, span);
    drop_bursts(plan, span);
    plan->entry = wb_rest_after(plan, span.low + EDGE_SECONDS);
    plan->exit = wb_rest_before(plan, span.high - EDGE_SECONDS);
}

/* Where an edge cuts a phrase, a new moment may fall too close to one outside. */
static void keep_spacing(wb_ship_plan *plan, wb_interval span) {
    wb_interval outside = {-INFINITY, INFINITY};
    WB_EACH (candidate, &plan->candidates) {
        double time = candidate->spawn.time;
        if (!candidate->settled || !candidate->rule || !wb_in_play(&candidate->spawn) ||
            is_inside(span, time))
            continue;
        if (time < span.low)
            outside.low = fmax(outside.low, time);
        else
            outside.high = fmin(outside.high, time);
    }
    WB_EACH (candidate, &plan->candidates) {
        if (candidate->settled || !wb_in_play(&candidate->spawn))
            continue;
        double time = candidate->spawn.time;
        double spacing = wb_setting_at(plan->common, candidate->rule, WB_SET_SPACING,
                                       wb_curve_input_at(plan->common, candidate->scope, time));
        candidate->dropped = fmin(time - outside.low, outside.high - time) < spacing - 2 * WB_MILLISECOND;
    }
}

/* Whether the route touches a threat that was there before, or misses a pickup that the old route met. */
static bool spoils_settled_spawns(const wb_ship_plan *plan, wb_route old_route) {
    const wb_ship *ship = &plan->recipe->ship;
    wb_route route = wb_planned_route(plan);
    WB_EACH (candidate, &plan->candidates) {
        const wb_spawn *spawn = &candidate->spawn;
        bool is_far_off =
            spawn->leave < plan->entry.time - EDGE_SECONDS || spawn->appear > plan->exit.time + EDGE_SECONDS;
        if (!candidate->settled || (is_far_off && route.period == 0))
            continue;
        double when;
        if (wb_is_threat(spawn) && wb_route_touches(route, ship, spawn, &when))
            return true;
        if (wb_is_crossing_pickup(spawn) && wb_route_meets(old_route, ship, spawn) &&
            !wb_route_meets(route, ship, spawn))
            return true;
    }
    return false;
}

/* If no new route keeps all that was there, the old one stays, and the new spawns make way for that. */
static void search_passage(wb_ship_plan *plan) {
    wb_waypoints old = {0};
    WB_EACH (point, &plan->route)
        WB_PUSH(&old, *point);
    wb_route old_route = {old.items, old.count, plan->common->loop_seconds};
    wb_search_route_between(plan, plan->entry, plan->exit, false);
    if (spoils_settled_spawns(plan, old_route))
        wb_search_route_between(plan, plan->entry, plan->exit, true);
    if (spoils_settled_spawns(plan, old_route)) {
        WB_CLEAR(&plan->route);
        plan->route = old;
    } else {
        WB_CLEAR(&old);
    }
}

void wb_settle_reroll(wb_ship_plan *plan, wb_interval span) {
    keep_spacing(plan, span);
    wb_sort_candidates(plan);
    search_passage(plan);
    wb_agree_with_route(plan);
    wb_keep_lane_duties(plan, span);
    wb_aim_shots(plan);
}
