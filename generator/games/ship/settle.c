#include "generator/games/ship/settle.h"

#include "generator/games/ship/footprint.h"
#include "generator/games/ship/lanes.h"
#include "generator/games/ship/parking.h"
#include "generator/games/ship/room.h"
#include "generator/games/ship/search.h"
#include "generator/games/ship/shots.h"

/* A threat that was placed exactly at the edge of the route's room counts as clear of it. */
#define EDGE_TOLERANCE 1e-9

static bool route_meets(const wb_ship_plan *plan, const wb_spawn *pickup) {
    return wb_route_meets(wb_planned_route(plan), &plan->recipe->ship, pickup);
}

static bool is_missed_fixed_pickup(const wb_ship_plan *plan, const wb_candidate *candidate) {
    return candidate->fixed && wb_is_crossing_pickup(&candidate->spawn) &&
           !route_meets(plan, &candidate->spawn);
}

/* The first spawn that cannot be moved and that makes the level unfair with this route, or NULL. */
static const wb_spawn *find_unfair_spawn(const wb_ship_plan *plan) {
    const wb_spawn *first_missed = NULL;
    double pickups = 0;
    double missed = 0;
    WB_EACH (candidate, &plan->candidates) {
        const wb_spawn *spawn = &candidate->spawn;
        double when;
        if (candidate->fixed && wb_is_threat(spawn) &&
            wb_route_touches(wb_planned_route(plan), &plan->recipe->ship, spawn, &when))
            return spawn;
        if (wb_is_crossing_pickup(spawn) && !candidate->dropped)
            pickups++;
        if (!is_missed_fixed_pickup(plan, candidate))
            continue;
        if (!first_missed)
            first_missed = spawn;
        missed++;
    }
    return pickups - missed < WB_LEAST_PICKUP_SHARE * pickups ? first_missed : NULL;
}

bool wb_check_fixed_spawns(const wb_ship_plan *plan, wb_error *error) {
    const wb_spawn *spawn = find_unfair_spawn(plan);
    if (!spawn)
        return true;
    char position[WB_POSITION_SIZE];
    wb_grid_name(&plan->common->grid, spawn->time, position);
    const char *why = wb_is_threat(spawn)
                          ? "leaves the ship no way through"
                          : "is out of the ship's reach, and a fair level lets it meet 90% of the pickups";
    wb_error_set(error, WB_ERROR_INPUT,
                 "the %s \"%s\" placed at %s (%.2f s, x %g) %s; move or remove it or its neighbours, or "
                 "mark it \"movable\"",
                 spawn->prototype->name, spawn->id, position, spawn->time, spawn->x, why);
    return wb_plan_keeps_refusal(plan->common, spawn->id, error);
}

static void bring_pickup_to_route(const wb_ship_plan *plan, wb_candidate *pickup) {
    if (route_meets(plan, &pickup->spawn))
        return;
    double ship_x = wb_route_x(wb_planned_route(plan), pickup->spawn.time);
    wb_move_candidate(pickup, wb_clamp(ship_x, pickup->range.low, pickup->range.high));
    pickup->dropped = !route_meets(plan, &pickup->spawn);
}

/* To the nearer side that is within its range. */
static void move_threat_off_route(const wb_ship_plan *plan, wb_candidate *threat) {
    const wb_spawn *spawn = &threat->spawn;
    if (wb_clears_route(plan, spawn, -EDGE_TOLERANCE))
        return;
    wb_interval blocked = wb_blocked_positions(wb_planned_route(plan), &plan->recipe->ship, spawn);
    double left = blocked.low - plan->tuning.settling.nudge_gap;
    double right = blocked.high + plan->tuning.settling.nudge_gap;
    bool is_left_better = right > threat->range.high || spawn->x - left < right - spawn->x;
    if (left >= threat->range.low && is_left_better)
        wb_move_candidate(threat, left);
    else
        wb_move_candidate(threat, fmin(right, threat->range.high));
    threat->dropped = !wb_clears_route(plan, spawn, 0);
}

static bool may_yield(const wb_candidate *candidate) {
    return !candidate->fixed && !candidate->settled && !candidate->dropped;
}

void wb_agree_with_route(wb_ship_plan *plan) {
    WB_EACH (candidate, &plan->candidates) {
        if (!may_yield(candidate))
            continue;
        if (wb_is_crossing_pickup(&candidate->spawn))
            bring_pickup_to_route(plan, candidate);
        else if (wb_is_threat(&candidate->spawn))
            move_threat_off_route(plan, candidate);
    }
    WB_EACH (candidate, &plan->candidates)
        if (may_yield(candidate) && wb_overlaps_another(plan, plan->candidates.count, candidate))
            candidate->dropped = true;
}

static void warn_of_rule_losses(const wb_ship_plan *plan, const wb_rule *rule) {
    size_t total = 0;
    size_t dropped = 0;
    WB_EACH (candidate, &plan->candidates) {
        if (candidate->rule != rule)
            continue;
        total++;
        if (candidate->dropped)
            dropped++;
    }
    if ((double)dropped > plan->tuning.settling.notable_loss * (double)total)
        wb_plan_warn(plan->common, WB_WHOLE_LEVEL,
                     "Rule \"%s\" lost %zu of its %zu spawns to the route or to other objects. Widen its "
                     "range or thin it.",
                     rule->name, dropped, total);
}

static void warn_of_losses(const wb_ship_plan *plan) {
    WB_EACH (scope, &plan->common->scopes) {
        if (!wb_is_first_occurrence(plan->common, scope))
            continue;
        for (size_t i = 0; i < scope->region->rule_count; i++)
            warn_of_rule_losses(plan, &scope->region->rules[i]);
    }
}

void wb_warn_of_missed_pickups(const wb_ship_plan *plan) {
    WB_EACH (candidate, &plan->candidates)
        if (is_missed_fixed_pickup(plan, candidate))
            wb_plan_warn(plan->common, candidate->spawn.time,
                         "The route cannot reach the placed pickup \"%s\".", candidate->spawn.id);
}

bool wb_settle(wb_ship_plan *plan, wb_error *error) {
    wb_sort_candidates(plan);
    wb_search_route(plan, false);
    if (find_unfair_spawn(plan))
        wb_search_route(plan, true);
    wb_agree_with_route(plan);
    if (plan->tuning.settling.closes_any_minute)
        wb_close_lanes(plan);
    else
        wb_close_clock_minutes(plan);
    wb_aim_shots(plan);
    if (!wb_check_fixed_spawns(plan, error))
        return false;
    warn_of_losses(plan);
    wb_sweep_candidates(plan);
    return true;
}
