#include "generator/route/settle.h"

#include <string.h>

#include "base/numbers.h"
#include "generator/route/footprint.h"
#include "generator/route/search.h"

#define NUDGE_GAP 0.012
#define NEIGHBOUR_SECONDS 0.2
#define LEAST_SHOT_SECONDS 0.65
#define LEAST_SHOT_HEIGHT 0.3 /* of the depth */
#define FARTHEST_PARENT_SECONDS 20.0
#define NOTABLE_LOSS 0.25

enum { PARKING_SPOTS = 201, MOST_NEIGHBOURS = 64, SHOT_TRIES = 4 };

static int compare_times(const void *a, const void *b) {
    const wb_planned *first = a, *second = b;
    return first->spawn.time != second->spawn.time ? WB_COMPARE(first->spawn.time, second->spawn.time)
                                                   : WB_COMPARE(first->order, second->order);
}

static bool refuse(const wb_plan *plan, const wb_spawn *spawn, const char *why, wb_error *error) {
    char position[WB_POSITION_SIZE];
    wb_grid_name(&plan->grid, spawn->time, position);
    return wb_fail(error,
                   "the %s \"%s\" placed at %s (%.2f s, x %g) %s; move or remove it or its neighbours, or "
                   "mark it \"movable\"",
                   spawn->prototype->name, spawn->id, position, spawn->time, spawn->x, why);
}

static bool honours_fixed(const wb_plan *plan, wb_error *error) {
    const wb_spawn *first_missed = NULL;
    double pickups = 0, missed = 0, when;
    WB_EACH (planned, &plan->spawns) {
        const wb_spawn *spawn = &planned->spawn;
        bool pickup = spawn->prototype->role == WB_ROLE_PICKUP && spawn->crosses;
        pickups += pickup && !planned->dropped;
        if (planned->fixed && wb_is_threat(spawn) &&
            wb_route_touches(wb_plan_route(plan), &plan->recipe->ship, spawn, &when))
            return refuse(plan, spawn, "leaves the ship no way through", error);
        if (planned->fixed && pickup && !wb_route_meets(wb_plan_route(plan), &plan->recipe->ship, spawn))
            first_missed = missed++ == 0 ? spawn : first_missed;
    }
    return !first_missed || pickups - missed >= WB_LEAST_PICKUP_SHARE * pickups ||
           refuse(plan, first_missed,
                  "is out of the ship's reach, and a fair level lets it meet 90% of the pickups", error);
}

static bool is_clear(const wb_plan *plan, const wb_spawn *spawn, double gap, wb_interval *blocked) {
    *blocked = wb_blocked_positions(wb_plan_route(plan), &plan->recipe->ship, spawn);
    return spawn->x <= blocked->low - gap || spawn->x >= blocked->high + gap;
}

static void make_way(const wb_plan *plan, wb_planned *planned) {
    wb_spawn *spawn = &planned->spawn;
    wb_interval blocked, range = planned->range;
    if (spawn->prototype->role == WB_ROLE_PICKUP && spawn->crosses) {
        if (!wb_route_meets(wb_plan_route(plan), &plan->recipe->ship, spawn))
            wb_plan_move(planned,
                         wb_clamp(wb_route_x(wb_plan_route(plan), spawn->time), range.low, range.high));
        planned->dropped = !wb_route_meets(wb_plan_route(plan), &plan->recipe->ship, spawn);
    } else if (wb_is_threat(spawn) && !is_clear(plan, spawn, -1e-9, &blocked)) {
        double left = blocked.low - NUDGE_GAP, right = blocked.high + NUDGE_GAP;
        bool leftward = left >= range.low && (right > range.high || spawn->x - left < right - spawn->x);
        wb_plan_move(planned, leftward ? left : fmin(right, range.high));
        planned->dropped = !is_clear(plan, spawn, 0, &blocked);
    }
}

/* Whether it would sit on an object that has the better claim. Only the first `count` spawns are sorted. */
static bool overlaps(const wb_plan *plan, size_t count, const wb_planned *planned) {
    const wb_spawn *spawn = &planned->spawn;
    size_t first = WB_FIRST_FROM(plan->spawns.items, count, spawn.time, spawn->time - NEIGHBOUR_SECONDS);
    for (size_t i = first, seen = 0; i < count && seen < MOST_NEIGHBOURS && wb_in_play(spawn); i++) {
        const wb_planned *other = &plan->spawns.items[i];
        if (other->spawn.time > spawn->time + NEIGHBOUR_SECONDS)
            break;
        if (other->dropped || !wb_in_play(&other->spawn) || !(other->fixed || other->order < planned->order))
            continue;
        wb_point at = wb_spawn_position(&other->spawn, spawn->time);
        double reach = spawn->prototype->radius + other->spawn.prototype->radius;
        if ((at.x - spawn->x) * (at.x - spawn->x) + at.y * at.y < 0.8 * reach * reach)
            return true;
        seen++;
    }
    return false;
}

static void cover(bool *covered, const wb_plan *plan, const wb_spawn *spawn) {
    for (int spot = 0; spot < PARKING_SPOTS; spot++)
        covered[spot] |= fabs(spot / (PARKING_SPOTS - 1.0) - spawn->x) <
                         plan->recipe->ship.radius + spawn->prototype->radius - 1e-3;
}

/* Gives the strongest threat that can have one a twin on the spot. */
static void close_lane(wb_plan *plan, size_t count, size_t first, size_t end, int spot, bool *covered) {
    wb_planned best = {.spawn.strength = -1};
    for (size_t i = first; i < end; i++) {
        wb_planned twin = plan->spawns.items[i];
        wb_interval blocked;
        if (!twin.closes_lanes || twin.dropped || !wb_is_threat(&twin.spawn) || !twin.spawn.crosses ||
            twin.spawn.strength <= best.spawn.strength)
            continue;
        twin.order = SIZE_MAX;
        wb_plan_move(&twin, fmin(spot / (PARKING_SPOTS - 1.0) +
                                     0.8 * (plan->recipe->ship.radius + twin.spawn.prototype->radius),
                                 1));
        if (is_clear(plan, &twin.spawn, 2 * NUDGE_GAP, &blocked) && !overlaps(plan, count, &twin))
            best = twin;
    }
    if (!best.spawn.prototype)
        return;
    cover(covered, plan, &best.spawn);
    wb_plan_add(plan, &best, wb_plan_text(plan, "%s#lane%d", best.spawn.id, spot));
}

/* No spot may be safe for a whole minute, or for the whole of a shorter track. */
static void close_lanes(wb_plan *plan) {
    size_t count = plan->spawns.count;
    for (int minute = 0; minute < WB_MAX((int)(plan->analysis->track.duration / 60), 1); minute++) {
        size_t first = WB_FIRST_FROM(plan->spawns.items, count, spawn.time, minute * 60.0);
        size_t end = WB_FIRST_FROM(plan->spawns.items, count, spawn.time, minute * 60.0 + 60);
        bool covered[PARKING_SPOTS] = {0};
        for (const wb_planned *planned = plan->spawns.items + first;
             first < end && planned < plan->spawns.items + end; planned++)
            if (!planned->dropped && wb_is_threat(&planned->spawn) && planned->spawn.crosses)
                cover(covered, plan, &planned->spawn);
        for (int spot = 0; spot < PARKING_SPOTS; spot++)
            if (!covered[spot])
                close_lane(plan, count, first, end, spot, covered);
    }
    WB_SORT(&plan->spawns, compare_times);
}

/* Has an enemy of the same rule fire it: a boss if one is about, or else the nearest to its lane. */
static bool aim_from(const wb_plan *plan, wb_planned *shot, double fired) {
    wb_planned best = {0};
    double nearest = INFINITY;
    for (size_t i = WB_FIRST_FROM(plan->spawns.items, plan->spawns.count, spawn.time,
                                  fired - FARTHEST_PARENT_SECONDS);
         i < plan->spawns.count && plan->spawns.items[i].spawn.time < fired + FARTHEST_PARENT_SECONDS / 2;
         i++) {
        const wb_spawn *enemy = &plan->spawns.items[i].spawn;
        if (enemy->appear >= fired || enemy->leave <= fired || enemy->prototype->role != WB_ROLE_ENEMY ||
            enemy->rule != shot->spawn.rule || plan->spawns.items[i].dropped)
            continue;
        wb_point at = wb_spawn_position(enemy, fired);
        double distance = fabs(at.x - shot->spawn.x) - !enemy->crosses;
        if (at.y < LEAST_SHOT_HEIGHT * plan->recipe->depth || at.y > plan->recipe->depth ||
            fabs(at.x - 0.5) > 0.6 || distance >= nearest)
            continue;
        wb_planned aimed = *shot;
        wb_interval blocked;
        aimed.parent = enemy->id;
        aimed.spawn.from = (wb_point){wb_round(at.x, WB_SPAWN_STEPS), wb_round(at.y, WB_SPAWN_STEPS)};
        wb_plan_flight(plan, &aimed.spawn, 0, aimed.spawn.time - fired);
        if (is_clear(plan, &aimed.spawn, 0, &blocked))
            nearest = distance, best = aimed;
    }
    *shot = best.parent ? best : *shot;
    return best.parent;
}

/* Shots are fired on a half beat. One that finds no enemy comes from the far end like any hazard. */
static void aim_shot(const wb_plan *plan, wb_planned *shot) {
    double warning = shot->spawn.time - shot->spawn.appear;
    double latest =
        floor(2 * wb_grid_beats(&plan->grid, shot->spawn.time - fmax(0.6 * warning, LEAST_SHOT_SECONDS)));
    for (int i = 0; i < SHOT_TRIES; i++)
        if (aim_from(plan, shot, wb_round(wb_grid_seconds(&plan->grid, (latest - i) / 2), WB_SPAWN_STEPS)))
            return;
}

static void report_losses(wb_plan *plan) {
    WB_EACH (scope, &plan->scopes)
        for (size_t i = 0; i < scope->region->rule_count &&
                           (scope == plan->scopes.items || scope[-1].region != scope->region);
             i++) {
            const char *name = scope->region->rules[i].name;
            size_t total = 0, dropped = 0;
            WB_EACH (planned, &plan->spawns)
                total += planned->spawn.rule == name,
                    dropped += planned->spawn.rule == name && planned->dropped;
            if ((double)dropped > NOTABLE_LOSS * (double)total)
                wb_plan_warn(plan, -1,
                             "Rule \"%s\" lost %zu of its %zu spawns to the route or to other objects. Widen "
                             "its range or thin it.",
                             name, dropped, total);
        }
}

static void agree_with_route(wb_plan *plan) {
    WB_EACH (planned, &plan->spawns)
        if (!planned->fixed)
            make_way(plan, planned);
    WB_EACH (planned, &plan->spawns)
        planned->dropped |= !planned->fixed && overlaps(plan, plan->spawns.count, planned);
    close_lanes(plan);
    WB_EACH (planned, &plan->spawns)
        if (planned->shot && !planned->dropped)
            aim_shot(plan, planned);
}

bool wb_settle(wb_plan *plan, wb_error *error) {
    WB_SORT(&plan->spawns, compare_times);
    wb_search_route(plan, false);
    if (!honours_fixed(plan, error))
        wb_search_route(plan, true);
    agree_with_route(plan);
    if (!honours_fixed(plan, error))
        return false;
    report_losses(plan);
    size_t kept = 0;
    WB_EACH (planned, &plan->spawns) {
        if (planned->fixed && planned->spawn.prototype->role == WB_ROLE_PICKUP && planned->spawn.crosses &&
            !wb_route_meets(wb_plan_route(plan), &plan->recipe->ship, &planned->spawn))
            wb_plan_warn(plan, planned->spawn.time, "The route cannot reach the placed pickup \"%s\".",
                         planned->spawn.id);
        if (!planned->dropped)
            plan->spawns.items[kept++] = *planned;
    }
    plan->spawns.count = kept;
    return true;
}
