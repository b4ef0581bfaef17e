#include "generator/games/ship/parking.h"

#include "generator/games/ship/room.h"

typedef struct {
    bool is_hit[WB_PARKING_SPOTS];
} parking_spots;

static void hit_spots(parking_spots *parking, const wb_ship *ship, const wb_spawn *threat) {
    double reach = ship->radius + threat->prototype->radius - WB_HIT_MARGIN;
    for (int spot = 0; spot < WB_PARKING_SPOTS; spot++)
        parking->is_hit[spot] |= fabs(wb_parking_spot_x(spot) - threat->x) < reach;
}

/* One minute's candidates. Copies are added after the `sorted_count` that were there at first. */
typedef struct {
    size_t sorted_count;
    size_t first, end;
    parking_spots parking;
} minute;

/* Copies the threat with the strongest sound that leaves room for the route and for its neighbours. */
static void close_spot(wb_ship_plan *plan, minute *span, int spot) {
    const wb_ship *ship = &plan->recipe->ship;
    wb_candidate best = {.cause.strength = -1};
    for (size_t i = span->first; i < span->end; i++) {
        const wb_candidate *threat = &plan->candidates.items[i];
        if (!threat->closes_lanes || !wb_is_live_threat(threat) ||
            threat->cause.strength <= best.cause.strength)
            continue;
        wb_candidate copy = *threat;
        copy.order = SIZE_MAX; /* it yields to everything */
        double reach = ship->radius + copy.spawn.prototype->radius;
        wb_move_candidate(&copy, fmin(wb_parking_spot_x(spot) + WB_COPY_OFFSET * reach, 1));
        if (wb_clears_route(plan, &copy.spawn, 2 * plan->tuning.settling.nudge_gap) &&
            !wb_overlaps_another(plan, span->sorted_count, &copy))
            best = copy;
    }
    if (!best.spawn.prototype)
        return;
    hit_spots(&span->parking, ship, &best.spawn);
    wb_add_candidate(plan, &best, wb_plan_format(plan->common, "%s#lane%d", best.spawn.id, spot));
}

static void close_minute(wb_ship_plan *plan, size_t sorted_count, double start) {
    minute span = {
        .sorted_count = sorted_count,
        .first = wb_first_candidate_from(plan, sorted_count, start),
        .end = wb_first_candidate_from(plan, sorted_count, start + WB_MINUTE),
    };
    for (size_t i = span.first; i < span.end; i++)
        if (wb_is_live_threat(&plan->candidates.items[i]))
            hit_spots(&span.parking, &plan->recipe->ship, &plan->candidates.items[i].spawn);
    for (int spot = 0; spot < WB_PARKING_SPOTS; spot++)
        if (!span.parking.is_hit[spot])
            close_spot(plan, &span, spot);
}

void wb_close_clock_minutes(wb_ship_plan *plan) {
    size_t sorted_count = plan->candidates.count;
    int whole_minutes = (int)(plan->common->analysis->track.duration / WB_MINUTE);
    for (int index = 0; index < WB_MAX(whole_minutes, 1); index++)
        close_minute(plan, sorted_count, index * WB_MINUTE);
    wb_sort_candidates(plan);
}
