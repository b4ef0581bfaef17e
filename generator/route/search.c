/* Dynamic programming over (knot, lane). A leg joins two knots, and may skip those between. For one change
 * of lane, each box is met from a run of starting lanes, so costs add up as differences. They are whole
 * numbers, so an edit changes the route only until it rejoins the old one. */
#include "generator/route/search.h"

#include "base/numbers.h"
#include "base/statistics.h"
#include "generator/route/footprint.h"

#define LONGEST_SKIP_SECONDS 0.35
#define UNREACHED INT64_MAX
#define BEAM 700
#define THOROUGH_KNOT_SECONDS 0.08 /* between the extra knots around fixed spawns */

enum { LANES = 51, MOST_SKIPPED = 3, THOROUGHLY_SKIPPED = 24, THOROUGH_KNOTS = 5, STRAIN_COST = 12 };

/* Meeting a pickup earns these, and touching a threat costs them. */
static const int64_t pickup_worth[2] = {300, 100000}, threat_cost[2] = {400, 1000000000}, centred_worth = 30;
/* Where nothing else decides, the route flies a formation as it was drawn. */
static const int64_t line_worth = 80;

typedef struct {
    wb_box box;     /* a pickup's lasts no time */
    double horizon; /* the latest end of this one and all before it */
    int64_t cost;
} obstacle;

typedef struct {
    double first, last; /* the eased shares of the leg that it lasts */
    double low, high;   /* in lanes */
    int64_t cost;
} crossing;

typedef struct {
    int64_t costs[LANES];
    uint8_t back[LANES], from_lane[LANES];
    int first, end; /* the lanes that are worth going on from */
} knot;

typedef struct {
    const wb_ship *ship;
    WB_LIST(obstacle) obstacles;
    WB_LIST(crossing) crossings;
    wb_doubles times;
    knot *knots;
} search;

static int compare_obstacles(const void *a, const void *b) {
    return WB_COMPARE(((const obstacle *)a)->box.start,
                      ((const obstacle *)b)->box.start); /* ties only add up */
}

static void add_spawn(search *self, const wb_planned *planned, bool repeats_line, wb_boxes *boxes) {
    const wb_spawn *spawn = &planned->spawn;
    boxes->count = 0;
    if (wb_is_threat(spawn))
        wb_add_footprint(self->ship, spawn, boxes);
    WB_EACH (box, boxes)
        WB_PUSH(&self->obstacles, (obstacle){*box, 0, threat_cost[planned->fixed]});
    double reach = self->ship->radius + spawn->prototype->radius - 1e-6,
           centre = fmin(reach, 0.6 / WB_LANE_STEPS);
    if (planned->formation && wb_is_threat(spawn) && spawn->crosses && !repeats_line)
        WB_PUSH(&self->obstacles,
                (obstacle){{spawn->time, spawn->time, {planned->line - centre, planned->line + centre}},
                           0,
                           -line_worth});
    if (spawn->prototype->role != WB_ROLE_PICKUP || !spawn->crosses)
        return;
    WB_PUSH(&self->obstacles, (obstacle){{spawn->time, spawn->time, {spawn->x - reach, spawn->x + reach}},
                                         0,
                                         -pickup_worth[planned->fixed]});
    WB_PUSH(
        &self->obstacles,
        (obstacle){{spawn->time, spawn->time, {spawn->x - centre, spawn->x + centre}}, 0, -centred_worth});
}

static void prepare(search *self, const wb_plan *plan, bool thorough) {
    double duration = plan->analysis->track.duration,
           end = ceil(duration * WB_SPAWN_STEPS + 1) / WB_SPAWN_STEPS;
    wb_boxes boxes = {0};
    WB_PUSH(&self->times, 0);
    WB_EACH (planned, &plan->spawns) {
        add_spawn(self, planned,
                  planned > plan->spawns.items && planned[-1].formation &&
                      planned[-1].spawn.time == planned->spawn.time,
                  &boxes);
        int extra = thorough && planned->fixed ? THOROUGH_KNOTS : 0;
        for (int i = -extra; i <= extra && wb_in_play(&planned->spawn); i++)
            WB_PUSH(&self->times, i ? wb_round(wb_round(planned->spawn.time, 1 / THOROUGH_KNOT_SECONDS) +
                                                   i * THOROUGH_KNOT_SECONDS,
                                               WB_SPAWN_STEPS)
                                    : planned->spawn.time);
        for (size_t i = 0; extra && i < boxes.count; i++)
            WB_PUSH(&self->times, wb_round(boxes.items[i].end, WB_SPAWN_STEPS));
    }
    free(boxes.items);
    WB_SORT(&self->times, wb_compare_doubles);
    size_t kept = 0;
    WB_EACH (time, &self->times)
        if (*time >= 0 && *time < end &&
            (!kept || *time - self->times.items[kept - 1] > (thorough ? 0 : WB_SAME_MOMENT)))
            self->times.items[kept++] = *time;
    self->times.count = kept;
    WB_PUSH(&self->times, end);
    WB_SORT(&self->obstacles, compare_obstacles);
    double horizon = -INFINITY;
    WB_EACH (item, &self->obstacles)
        item->horizon = horizon = fmax(horizon, item->box.end);
}

static void list_crossings(search *self, double start, double end) {
    self->crossings.count = 0;
    for (size_t i = WB_FIRST_FROM(self->obstacles.items, self->obstacles.count, horizon, start);
         i < self->obstacles.count && self->obstacles.items[i].box.start <= end; i++) {
        const wb_box *box = &self->obstacles.items[i].box;
        if (box->end > start)
            WB_PUSH(&self->crossings, (crossing){wb_smoothstep(fmax(box->start - start, 0) / (end - start)),
                                                 wb_smoothstep(fmin((box->end - start) / (end - start), 1)),
                                                 box->x.low * WB_LANE_STEPS, box->x.high * WB_LANE_STEPS,
                                                 self->obstacles.items[i].cost});
    }
}

/* The first lane above a place, from 0 to LANES. */
static int lane_above(double place) {
    return (int)(wb_clamp(place, -1, LANES - 1) + 1);
}

static void try_leg(search *self, size_t from, size_t to) {
    double seconds = self->times.items[to] - self->times.items[from];
    double reach = wb_ship_reach(self->ship, seconds) * WB_LANE_STEPS;
    int most = (int)fmin(reach, LANES - 1);
    const knot *source = &self->knots[from];
    knot *target = &self->knots[to];
    list_crossings(self, self->times.items[from], self->times.items[to]);
    for (int change = WB_MAX(-most, 1 - source->end); change <= WB_MIN(most, LANES - 1 - source->first);
         change++) {
        int64_t steps[LANES + 1] = {0};
        int first = WB_MAX(source->first, -change), end = WB_MIN(source->end, LANES - change);
        WB_EACH (item, &self->crossings) {
            double least = change * (change < 0 ? item->last : item->first),
                   greatest = change * (change < 0 ? item->first : item->last);
            int low = lane_above(item->low - greatest), high = lane_above(item->high - least);
            steps[WB_MAX(low, first)] += item->cost;
            steps[WB_MAX(high, first)] -= item->cost;
        }
        int64_t cost =
            1 + abs(change) + (change ? (int64_t)(STRAIN_COST * change * change / (reach * reach)) : 0);
        for (int lane = first; lane < end; lane++) {
            cost += steps[lane];
            if (source->costs[lane] < UNREACHED &&
                source->costs[lane] + cost < target->costs[lane + change]) {
                target->costs[lane + change] = source->costs[lane] + cost;
                target->back[lane + change] = (uint8_t)(to - from),
                                    target->from_lane[lane + change] = (uint8_t)lane;
            }
        }
    }
}

/* A lane that is far behind the best cannot win, unless a fixed spawn lies ahead. */
static void narrow(knot *at, bool keep_all) {
    int64_t best = UNREACHED;
    for (int lane = 0; lane < LANES; lane++)
        best = WB_MIN(best, at->costs[lane]);
    for (at->first = 0; !keep_all && at->costs[at->first] > best + BEAM;)
        at->first++;
    for (at->end = LANES; !keep_all && at->costs[at->end - 1] > best + BEAM;)
        at->end--;
}

static void trace_back(const search *self, wb_plan *plan) {
    size_t at = self->times.count - 1;
    int lane = 0;
    for (int other = 0; other < LANES; other++)
        lane = self->knots[at].costs[other] < self->knots[at].costs[lane] ? other : lane;
    plan->route.count = 0;
    for (size_t back = 1; back; at -= back) {
        wb_waypoint point = {self->times.items[at], lane / WB_LANE_STEPS};
        size_t count = plan->route.count;
        plan->route.count -= count >= 2 && plan->route.items[count - 1].x == point.x &&
                             plan->route.items[count - 2].x == point.x;
        WB_PUSH(&plan->route, point);
        back = self->knots[at].back[lane];
        lane = self->knots[at].from_lane[lane];
    }
    for (size_t i = 0, j = plan->route.count - 1; i < j; i++, j--) {
        wb_waypoint swapped = plan->route.items[i];
        plan->route.items[i] = plan->route.items[j], plan->route.items[j] = swapped;
    }
}

void wb_search_route(wb_plan *plan, bool thorough) {
    search self = {.ship = &plan->recipe->ship};
    prepare(&self, plan, thorough);
    self.knots = WB_NEW(knot, self.times.count);
    for (int lane = 0; lane < LANES; lane++) /* the ship starts in the middle if it can */
        self.knots->costs[lane] = abs(lane - LANES / 2) * threat_cost[0];
    for (size_t to = 1; to < self.times.count; to++) {
        narrow(&self.knots[to - 1], thorough || plan->has_placed);
        for (int lane = 0; lane < LANES; lane++)
            self.knots[to].costs[lane] = UNREACHED;
        for (size_t back = 1; back <= WB_MIN(to, (size_t)(thorough ? THOROUGHLY_SKIPPED : MOST_SKIPPED));
             back++)
            if (back == 1 || self.times.items[to] - self.times.items[to - back] <=
                                 LONGEST_SKIP_SECONDS * (thorough ? 5 : 1))
                try_leg(&self, to - back, to);
    }
    trace_back(&self, plan);
    free(self.obstacles.items);
    free(self.crossings.items);
    free(self.times.items);
    free(self.knots);
}
