/* A reroll may change nothing outside its passage, yet may take away a hit that a spot relied on. So the
 * level is first closed to within 48 s. A reroll then has 6 s each way in which to replace each hit, whatever
 * its neighbours do, and no gap can pass 60 s. */
#include "generator/games/ship/lanes.h"

#include "base/statistics.h"
#include "generator/games/ship/parking.h"
#include "generator/games/ship/room.h"

#define LONGEST_GAP_SECONDS (WB_MINUTE - 0.1)
#define DUTY_SLACK_SECONDS 5.9
#define USUAL_GAP_SECONDS 48.0

/* A track shorter than a gap still has each spot hit once, unless it is only a jingle. */
#define SHORTEST_CLOSED_SECONDS 20.0

/* An added threat is there for a parked ship, so it keeps well away from one that flies the route. */
#define ROUTE_GAP 0.07

/* In seconds from the ideal time: a threat is better added where there is one already, on a strong sound, and
 * never in a rest if that can be helped. */
#define ACCENT_WORTH 4.0
#define STRENGTH_WORTH 6.0
#define REST_COST 40.0

typedef struct {
    wb_ship_plan *plan;
    size_t sorted_count; /* added threats come after these */
    size_t filed_count;  /* of the candidates, whose hits are in `hits_of_spot` */
    wb_doubles hits_of_spot[WB_PARKING_SPOTS];
    int spot;
    const wb_doubles *hits; /* the times at which that spot is hit, in order */
} lane_closer;

static void file_hits(lane_closer *closer, const wb_spawn *threat) {
    const double last_spot = WB_PARKING_SPOTS - 1;
    double reach = closer->plan->recipe->ship.radius + threat->prototype->radius - WB_HIT_MARGIN;
    int first = (int)wb_clamp(floor((threat->x - reach) * last_spot), 0, last_spot);
    int last = (int)wb_clamp(ceil((threat->x + reach) * last_spot), 0, last_spot);
    for (int spot = first; spot <= last; spot++)
        if (fabs(threat->x - wb_parking_spot_x(spot)) < reach)
            WB_PUSH(&closer->hits_of_spot[spot], threat->time);
}

static bool is_in_order(const wb_doubles *times) {
    for (size_t i = 1; i < times->count; i++)
        if (times->items[i] < times->items[i - 1])
            return false;
    return true;
}

/* Turns to a spot. Its hits include those of all the threats that have been added so far. */
static void list_hits(lane_closer *closer, int spot) {
    for (; closer->filed_count < closer->plan->candidates.count; closer->filed_count++) {
        const wb_candidate *candidate = &closer->plan->candidates.items[closer->filed_count];
        if (wb_is_live_threat(candidate))
            file_hits(closer, &candidate->spawn);
    }
    wb_doubles *hits = &closer->hits_of_spot[spot];
    if (!is_in_order(hits))
        WB_SORT(hits, wb_compare_doubles);
    closer->spot = spot;
    closer->hits = hits;
}

static bool is_copyable(const wb_candidate *threat, const wb_rule *rule) {
    return threat->rule == rule && wb_is_live_threat(threat) && !threat->is_shot;
}

/* The rule's threat that is nearest to a candidate in the list, or NULL. */
static const wb_candidate *nearest_threat(const lane_closer *closer, size_t index) {
    const wb_candidate *items = closer->plan->candidates.items;
    const wb_rule *rule = items[index].rule;
    for (size_t distance = 0; distance <= index || index + distance < closer->sorted_count; distance++) {
        if (distance <= index && is_copyable(&items[index - distance], rule))
            return &items[index - distance];
        if (index + distance < closer->sorted_count && is_copyable(&items[index + distance], rule))
            return &items[index + distance];
    }
    return NULL;
}

/* A copy of a threat that crosses the spot on the host's moment. */
static wb_candidate copy_onto(const lane_closer *closer, const wb_candidate *host,
                              const wb_candidate *threat) {
    const wb_ship_plan *plan = closer->plan;
    wb_candidate copy = *host;
    double reach = plan->recipe->ship.radius + threat->spawn.prototype->radius;
    copy.spawn = (wb_spawn){
        .id = host->spawn.id,
        .time = host->spawn.time,
        .x = wb_round_spawn(fmin(wb_parking_spot_x(closer->spot) + WB_COPY_OFFSET * reach, 1)),
        .prototype = threat->spawn.prototype,
    };
    wb_set_flight(plan, &copy.spawn, WB_STRAIGHT,
                  wb_setting_at(plan->common, host->rule, WB_SET_WARNING,
                                wb_curve_input_at(plan->common, host->scope, host->spawn.time)));
    copy.properties = threat->properties;
    copy.parent = NULL;
    copy.is_shot = false;
    copy.is_set_piece = false;
    copy.order = SIZE_MAX; /* it yields to everything */
    return copy;
}

static double worth_as_host(const wb_candidate *host, double ideal_time) {
    double worth = STRENGTH_WORTH * host->cause.strength - fabs(host->spawn.time - ideal_time);
    if (wb_is_threat(&host->spawn))
        worth += ACCENT_WORTH;
    return host->formation && host->formation->occasion == WB_FOR_LULL ? worth - REST_COST : worth;
}

/* Adds a threat on the spot within a window. Returns its time, or NAN if no moment there has room. */
static double add_threat(lane_closer *closer, wb_interval window, double ideal_time) {
    wb_ship_plan *plan = closer->plan;
    wb_candidate best = {0};
    double best_worth = -INFINITY;
    size_t i = wb_first_candidate_from(plan, closer->sorted_count, window.low);
    for (; i < closer->sorted_count && plan->candidates.items[i].spawn.time < window.high; i++) {
        const wb_candidate *host = &plan->candidates.items[i];
        double worth = worth_as_host(host, ideal_time);
        if (!host->closes_lanes || host->dropped || !wb_in_play(&host->spawn) || worth <= best_worth)
            continue;
        const wb_candidate *threat = nearest_threat(closer, i);
        if (!threat)
            continue;
        wb_candidate copy = copy_onto(closer, host, threat);
        if (wb_clears_route(plan, &copy.spawn, ROUTE_GAP) &&
            !wb_overlaps_another(plan, closer->sorted_count, &copy)) {
            best = copy;
            best_worth = worth;
        }
    }
    if (!best.spawn.prototype)
        return NAN;
    wb_add_candidate(plan, &best, wb_plan_format(plan->common, "%s#lane%d", best.spawn.id, closer->spot));
    return best.spawn.time;
}

/* Cuts a gap evenly if it can, so that what is added depends on the gap alone. Failing that, as short as it
 * can. */
static void cut_gap(lane_closer *closer, wb_interval gap, double longest) {
    while (gap.high - gap.low > longest) {
        double parts = ceil((gap.high - gap.low) / longest);
        double ideal_time = gap.low + (gap.high - gap.low) / parts;
        double first = gap.low + WB_SAME_MOMENT;
        double time = add_threat(
            closer, (wb_interval){fmax(gap.high - (parts - 1) * longest, first), gap.low + longest},
            ideal_time);
        if (isnan(time))
            time = add_threat(closer, (wb_interval){first, fmin(gap.low + LONGEST_GAP_SECONDS, gap.high)},
                              gap.low + longest);
        if (isnan(time))
            time = add_threat(closer, (wb_interval){first, gap.high}, gap.low);
        if (isnan(time))
            return;
        gap.low = time;
    }
}

static void close_spot(lane_closer *closer, double longest) {
    const wb_plan *common = closer->plan->common;
    double duration = common->analysis->track.duration;
    bool loops = common->loop_seconds > 0;
    if (!closer->hits->count && duration <= longest) {
        if (loops || duration >= SHORTEST_CLOSED_SECONDS)
            add_threat(closer, (wb_interval){0, duration}, duration * wb_parking_spot_x(closer->spot));
        return;
    }
    /* The two ends of a loop share one gap. */
    double end_gap = loops && duration > longest ? longest / 2 : 0;
    double start = -end_gap;
    WB_EACH (hit, closer->hits) {
        cut_gap(closer, (wb_interval){start, *hit}, longest);
        start = *hit;
    }
    cut_gap(closer, (wb_interval){start, duration + end_gap}, longest);
}

/* The fewest of the spot's hits that leave no longer gap than there is now, or than the usual one. */
static void note_duties(const lane_closer *closer) {
    const wb_plan *common = closer->plan->common;
    const wb_doubles *hits = closer->hits;
    double end_gap = common->loop_seconds > 0 ? USUAL_GAP_SECONDS / 2 : 0;
    double last = -end_gap;
    for (size_t i = 0; i < hits->count; i++) {
        double next = i + 1 < hits->count ? hits->items[i + 1] : common->analysis->track.duration + end_gap;
        if (next - last <= USUAL_GAP_SECONDS)
            continue;
        last = hits->items[i];
        WB_PUSH(&closer->plan->lane_duties, (wb_lane_duty){closer->spot, last, last});
    }
}

static void end_closing(lane_closer *closer) {
    for (int spot = 0; spot < WB_PARKING_SPOTS; spot++)
        WB_CLEAR(&closer->hits_of_spot[spot]);
    if (closer->plan->candidates.count > closer->sorted_count)
        wb_sort_candidates(closer->plan);
}

static bool has_rerolls(const wb_plan *common) {
    WB_EACH (scope, &common->scopes)
        if (wb_is_reroll_patch(common, scope))
            return true;
    return false;
}

static void close_all_spots(wb_ship_plan *plan, double longest, bool notes_duties) {
    lane_closer closer = {.plan = plan, .sorted_count = plan->candidates.count};
    bool can_close = false;
    WB_EACH (candidate, &plan->candidates)
        can_close |= candidate->closes_lanes && is_copyable(candidate, candidate->rule);
    for (int spot = 0; can_close && spot < WB_PARKING_SPOTS; spot++) {
        list_hits(&closer, spot);
        close_spot(&closer, longest);
    }
    for (int spot = 0; notes_duties && spot < WB_PARKING_SPOTS; spot++) {
        list_hits(&closer, spot);
        note_duties(&closer);
    }
    end_closing(&closer);
}

void wb_close_lanes(wb_ship_plan *plan) {
    close_all_spots(plan, USUAL_GAP_SECONDS, has_rerolls(plan->common));
}

void wb_close_open_lanes(wb_ship_plan *plan) {
    const wb_plan *common = plan->common;
    if (common->analysis->track.duration > LONGEST_GAP_SECONDS || common->loop_seconds > 0)
        close_all_spots(plan, LONGEST_GAP_SECONDS, false);
}

void wb_keep_lane_duties(wb_ship_plan *plan, wb_interval span) {
    lane_closer closer = {.plan = plan, .sorted_count = plan->candidates.count};
    WB_EACH (duty, &plan->lane_duties) {
        if (duty->time < span.low || duty->time >= span.high)
            continue;
        wb_interval window = {fmax(duty->due - DUTY_SLACK_SECONDS, span.low),
                              fmin(duty->due + DUTY_SLACK_SECONDS, span.high)};
        list_hits(&closer, duty->spot);
        size_t first = wb_count_between(closer.hits, -INFINITY, window.low);
        bool is_served = first < closer.hits->count && closer.hits->items[first] < window.high;
        double time = is_served ? closer.hits->items[first] : add_threat(&closer, window, duty->due);
        if (!isnan(time))
            duty->time = time;
    }
    end_closing(&closer);
}
