#include "generator/games/ship/room.h"

#include "generator/games/ship/footprint.h"

/* Objects that cross further apart than this are several radii apart at any usual speed. */
#define NEIGHBOUR_SECONDS 0.2
/* Keeps the work in proportion to the spawns, however many a recipe piles on one moment. */
enum { MOST_NEIGHBOURS = 64 };

bool wb_clears_route(const wb_ship_plan *plan, const wb_spawn *spawn, double gap) {
    wb_interval blocked = wb_blocked_positions(wb_planned_route(plan), &plan->recipe->ship, spawn);
    return spawn->x <= blocked.low - gap || spawn->x >= blocked.high + gap;
}

/* As `spawn` crosses the line. */
static bool overlaps(const wb_ship_plan *plan, const wb_spawn *spawn, const wb_spawn *other) {
    wb_point at = wb_spawn_position(other, spawn->time);
    double across = at.x - spawn->x;
    double reach = spawn->prototype->radius + other->prototype->radius;
    return across * across + at.y * at.y < plan->tuning.settling.overlap_share * reach * reach;
}

bool wb_overlaps_another(const wb_ship_plan *plan, size_t count, const wb_candidate *candidate) {
    const wb_spawn *spawn = &candidate->spawn;
    if (!wb_in_play(spawn))
        return false;
    size_t neighbours = 0;
    size_t i = wb_first_candidate_from(plan, count, spawn->time - NEIGHBOUR_SECONDS);
    for (; i < count && neighbours < MOST_NEIGHBOURS; i++) {
        const wb_candidate *other = &plan->candidates.items[i];
        if (other->spawn.time > spawn->time + NEIGHBOUR_SECONDS)
            break;
        bool has_better_claim = other->fixed || other->order < candidate->order;
        if (other->dropped || !wb_in_play(&other->spawn) || !has_better_claim)
            continue;
        if (overlaps(plan, spawn, &other->spawn))
            return true;
        neighbours++;
    }
    return false;
}
