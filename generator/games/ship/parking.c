#include "generator/games/ship/parking.h"

#include "generator/games/ship/room.h"

/* The generator counts a spot as hit only by this much, so that `check` agrees whatever the rounding. */
#define HIT_MARGIN 1e-3
/* Spots are closed from left to right, so a copy stands this share of its reach to the right of its spot,
 * where it closes the next ones too. */
#define COPY_OFFSET 0.8

void wb_hit_parking_spots(wb_parking *parking, const wb_ship *ship, const wb_spawn *threat, double margin) {
    double reach = ship->radius + threat->prototype->radius - margin;
    for (int spot = 0; spot < WB_PARKING_SPOTS; spot++)
        parking->is_hit[spot] |= fabs(wb_parking_spot_x(spot) - threat->x) < reach;
}

/* One minute's candidates. Copies are added after the `sorted_count` that were there at first. */
typedef struct {
    size_t sorted_count;
    size_t first, end;
    wb_parking parking;
} minute;

static bool is_live_threat(const wb_candidate *candidate) {
    return !candidate->dropped && wb_is_crossing_threat(&candidate->spawn);
}

/* Copies the threat with the strongest sound that leaves room for the route and for its neighbours. */
static void close_spot(wb_ship_plan *plan, minute *span, int spot) {
    const wb_ship *ship = &plan->recipe->ship;
    wb_candidate best = {.cause.strength = -1};
    for (size_t i = span->first; i < span->end; i++) {
        const wb_candidate *threat = &plan->candidates.items[i];
        if (!threat->closes_lanes || !is_live_threat(threat) || threat->cause.strength <= best.cause.strength)
            continue;
        wb_candidate copy = *threat;
        copy.order = SIZE_MAX; /* it yields to everything */
        double reach = ship->radius + copy.spawn.prototype->radius;
        wb_move_candidate(&copy, fmin(wb_parking_spot_x(spot) + COPY_OFFSET * reach, 1));
        if (wb_clears_route(plan, &copy.spawn, 2 * plan->tuning.settling.nudge_gap) &&
            !wb_overlaps_another(plan, span->sorted_count, &copy))
            best = copy;
    }
    if (!best.spawn.prototype)
        return;
    wb_hit_parking_spots(&span->parking, ship, &best.spawn, HIT_MARGIN);
    wb_add_candidate(plan, &best, wb_plan_format(plan->common, "%s#lane%d", best.spawn.id, spot));
}

static void close_minute(wb_ship_plan *plan, size_t sorted_count, double start) {
    minute span = {
        .sorted_count = sorted_count,
        .first = wb_first_candidate_from(plan, sorted_count, start),
        .end = wb_first_candidate_from(plan, sorted_count, start + WB_MINUTE),
    };
    for (size_t i = span.first; i < span.end; i++)
        if (is_live_threat(&plan->candidates.items[i]))
            wb_hit_parking_spots(&span.parking, &plan->recipe->ship, &plan->candidates.items[i].spawn,
                                 HIT_MARGIN);
    for (int spot = 0; spot < WB_PARKING_SPOTS; spot++)
        if (!span.parking.is_hit[spot])
            close_spot(plan, &span, spot);
}

void wb_close_lanes(wb_ship_plan *plan) {
    size_t sorted_count = plan->candidates.count;
    int whole_minutes = (int)(plan->common->analysis->track.duration / WB_MINUTE);
    for (int index = 0; index < WB_MAX(whole_minutes, 1); index++)
        close_minute(plan, sorted_count, index * WB_MINUTE);
    wb_sort_candidates(plan);
}
