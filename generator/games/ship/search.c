/* Dynamic programming over (knot, lane). A leg joins two knots, and may skip those between.
 *
 * For one change of lane, each box is met from a run of starting lanes. So a leg's costs for every lane come
 * from adding each box's cost at the start of its run, taking it off at the end, and summing along the lanes.
 * The search keeps only the least costs, and the legs of the best route are worked out again on the way back.
 *
 * Costs are whole numbers, so an edit changes the route only until it rejoins the old one. They are held in
 * doubles, which add them exactly, and which every processor can compare several at a time. */
#include "generator/games/ship/search.h"

#include <assert.h>

#include "generator/games/ship/course.h"

enum { LANES = (int)WB_LANE_STEPS + 1 };

/* In place of a lane to start or end in. */
enum { ANY_LANE = -1, NEAR_THE_MIDDLE = -2 };

#define UNREACHED INFINITY

/* The ship stops at each knot, so a far move among close knots needs a leg that skips some. Each one more
 * that a leg may reach back adds as much time as the first. */
typedef struct {
    size_t most_knots;
    double most_seconds;
} leg_limit;

static const leg_limit usual_legs = {3, 0.35};
static const leg_limit thorough_legs = {24, 0.35 * 5};

/* A box, as one leg meets it. */
typedef struct {
    double first, last; /* the shares of the leg's move that the ship has made at its start and end */
    double low, high;   /* in lanes */
    double cost;
} encounter;

/* The least cost of being in each lane at one time. */
typedef struct {
    double costs[LANES];
    int first_lane, end_lane; /* those that are worth going on from */
} knot;

typedef struct {
    const wb_ship *ship;
    const wb_search_tuning *tuning;
    leg_limit legs;
    bool prunes;
    wb_course course;
    knot *knots;
    /* By the lanes that a leg starts and ends in: what it costs more than the same change made one lane to
     * the left. All are 0 between two legs. */
    double cost_steps[LANES + 1][LANES + 1];
    WB_LIST(encounter) encounters; /* of the leg that is being tried */
} route_search;

/* The ways from one knot to a later one. */
typedef struct {
    const knot *source;
    double reach;            /* the most lanes that the ship could move */
    int leftmost, rightmost; /* changes of lane */
} leg;

typedef struct {
    int first, end;
} lane_run;

typedef struct {
    size_t knot;
    int lane;
} stop;

static void list_encounters(route_search *search, double start, double end) {
    const wb_cost_box *boxes = search->course.boxes.items;
    size_t count = search->course.boxes.count;
    search->encounters.count = 0;
    for (size_t i = WB_FIRST_FROM(boxes, count, horizon, start); i < count && boxes[i].box.start <= end;
         i++) {
        const wb_box *box = &boxes[i].box;
        if (box->end <= start)
            continue;
        encounter met = {
            .first = wb_smoothstep(fmax(box->start - start, 0) / (end - start)),
            .last = wb_smoothstep(fmin((box->end - start) / (end - start), 1)),
            .low = box->x.low * WB_LANE_STEPS,
            .high = box->x.high * WB_LANE_STEPS,
            .cost = (double)boxes[i].cost,
        };
        WB_PUSH(&search->encounters, met);
    }
}

/* Lists its encounters too. */
static leg begin_leg(route_search *search, size_t from, size_t to) {
    const double *times = search->course.knots.items;
    const knot *source = &search->knots[from];
    double reach = wb_ship_reach(search->ship, times[to] - times[from]) * WB_LANE_STEPS;
    int most_lanes = (int)fmin(reach, LANES - 1);
    list_encounters(search, times[from], times[to]);
    return (leg){
        .source = source,
        .reach = reach,
        .leftmost = WB_MAX(-most_lanes, 1 - source->end_lane),
        .rightmost = WB_MIN(most_lanes, LANES - 1 - source->first_lane),
    };
}

/* Those from which a change stays on the field. */
static lane_run starting_lanes(const leg *way, int change) {
    return (lane_run){WB_MAX(way->source->first_lane, -change),
                      WB_MIN(way->source->end_lane, LANES - change)};
}

/* The first lane above a place, kept between the run's first and its end. */
static int lane_above(double place, lane_run run) {
    int lane = (int)(WB_MIN(WB_MAX(place, -1.0), LANES - 1.0) + 1);
    return WB_MIN(WB_MAX(lane, run.first), run.end);
}

/* Those of the starting lanes from which a change meets a box. */
static lane_run lanes_that_meet(const encounter *met, int change, lane_run starts) {
    double least_offset = change * (change < 0 ? met->last : met->first);
    double greatest_offset = change * (change < 0 ? met->first : met->last);
    return (lane_run){lane_above(met->low - greatest_offset, starts),
                      lane_above(met->high - least_offset, starts)};
}

/* Even a leg that stays in its lane costs 1, so that of two like routes the one with fewer legs wins. */
static double move_cost(const route_search *search, int change, double reach) {
    if (change == 0)
        return 1;
    int64_t effort = (int64_t)(search->tuning->full_effort_cost * change * change / (reach * reach));
    return (double)(1 + abs(change) + effort);
}

static void add_cost_steps(route_search *search, const leg *way, int change) {
    lane_run starts = starting_lanes(way, change);
    assert(starts.first < starts.end);
    WB_EACH (met, &search->encounters) {
        lane_run run = lanes_that_meet(met, change, starts);
        search->cost_steps[run.first][run.first + change] += met->cost;
        search->cost_steps[run.end][run.end + change] -= met->cost;
    }
    search->cost_steps[starts.end][starts.end + change] = 0;
}

/* Tries `count` neighbouring changes from one lane, and clears their steps. `leg_costs` come from the lane to
 * the left, and are brought on to this one. */
static void try_changes(double source_cost, int count, double *restrict cost_steps,
                        double *restrict leg_costs, double *restrict target_costs) {
    for (int i = 0; i < count; i++) {
        leg_costs[i] += cost_steps[i];
        cost_steps[i] = 0;
        double cost = source_cost + leg_costs[i];
        target_costs[i] = WB_MIN(target_costs[i], cost);
    }
}

static void try_leg(route_search *search, size_t from, size_t to) {
    leg way = begin_leg(search, from, to);
    double leg_costs[2 * LANES - 1] = {0}; /* from the leftmost change on */
    for (int change = way.leftmost; change <= way.rightmost; change++) {
        leg_costs[change - way.leftmost] = move_cost(search, change, way.reach);
        add_cost_steps(search, &way, change);
    }
    for (int lane = way.source->first_lane; lane < way.source->end_lane; lane++) {
        int leftmost = WB_MAX(way.leftmost, -lane);
        int rightmost = WB_MIN(way.rightmost, LANES - 1 - lane);
        try_changes(way.source->costs[lane], rightmost - leftmost + 1,
                    &search->cost_steps[lane][lane + leftmost], &leg_costs[leftmost - way.leftmost],
                    &search->knots[to].costs[lane + leftmost]);
    }
}

static int best_lane(const knot *at) {
    int best = 0;
    for (int lane = 1; lane < LANES; lane++)
        if (at->costs[lane] < at->costs[best])
            best = lane;
    assert(at->costs[best] != UNREACHED); /* the ship can always stay where it is */
    return best;
}

/* Gives up the lanes at each side that are too far behind the best. */
static void prune(knot *at, int64_t beam_width) {
    double worst_kept = at->costs[best_lane(at)] + (double)beam_width;
    while (at->costs[at->first_lane] > worst_kept)
        at->first_lane++;
    while (at->costs[at->end_lane - 1] > worst_kept)
        at->end_lane--;
}

/* Whether a leg may reach so many knots back. */
static bool has_leg(const route_search *search, size_t to, size_t back) {
    const double *times = search->course.knots.items;
    if (back > WB_MIN(to, search->legs.most_knots))
        return false;
    return back == 1 || times[to] - times[to - back] <= search->legs.most_seconds;
}

static void reach_knot(route_search *search, size_t to) {
    knot *target = &search->knots[to];
    target->first_lane = 0;
    target->end_lane = LANES;
    for (int lane = 0; lane < LANES; lane++)
        target->costs[lane] = UNREACHED;
    for (size_t back = 1; has_leg(search, to, back); back++)
        try_leg(search, to - back, to);
}

/* What try_leg finds for all the lanes and changes at once. */
static double cost_by_leg(const route_search *search, const leg *way, int lane, int change) {
    double cost = way->source->costs[lane] + move_cost(search, change, way->reach);
    WB_EACH (met, &search->encounters) {
        lane_run run = lanes_that_meet(met, change, (lane_run){lane, lane + 1});
        cost += (run.end - run.first) * met->cost;
    }
    return cost;
}

/* Where the best leg to a stop comes from. Of two like legs the shorter wins, and then the one from the
 * right. */
static stop stop_before(route_search *search, stop end) {
    stop best = end;
    double least_cost = UNREACHED;
    double known_cost = search->knots[end.knot].costs[end.lane];
    for (size_t back = 1; least_cost > known_cost && has_leg(search, end.knot, back); back++) {
        leg way = begin_leg(search, end.knot - back, end.knot);
        int first_lane = WB_MAX(way.source->first_lane, end.lane - way.rightmost);
        int last_lane = WB_MIN(way.source->end_lane - 1, end.lane - way.leftmost);
        for (int lane = last_lane; least_cost > known_cost && lane >= first_lane; lane--) {
            double cost = cost_by_leg(search, &way, lane, end.lane - lane);
            if (cost < least_cost) {
                least_cost = cost;
                best = (stop){end.knot - back, lane};
            }
        }
    }
    assert(best.knot < end.knot);
    return best;
}

/* Of three waypoints in one lane, the middle one says nothing. */
static void add_waypoint(wb_waypoints *route, wb_waypoint point) {
    size_t count = route->count;
    if (count >= 2 && route->items[count - 1].x == point.x && route->items[count - 2].x == point.x)
        route->count--;
    WB_PUSH(route, point);
}

static void reverse(wb_waypoint *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        wb_waypoint swapped = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = swapped;
    }
}

static void trace_back(route_search *search, int lane, wb_waypoints *route) {
    stop at = {search->course.knots.count - 1, lane};
    route->count = 0;
    while (true) {
        add_waypoint(route, (wb_waypoint){search->course.knots.items[at.knot], at.lane / WB_LANE_STEPS});
        if (at.knot == 0)
            break;
        at = stop_before(search, at);
    }
    reverse(route->items, route->count);
}

static double starting_cost(const route_search *search, int lane, int first_lane) {
    if (first_lane == NEAR_THE_MIDDLE) /* each lane away from there costs as much as a threat */
        return (double)(abs(lane - LANES / 2) * search->tuning->threat_cost);
    return first_lane == ANY_LANE || first_lane == lane ? 0 : UNREACHED;
}

/* Returns the cost of the best route between two lanes, and fills `route` unless that is UNREACHED. */
static double find_route(route_search *search, int first_lane, int last_lane, wb_waypoints *route) {
    size_t count = search->course.knots.count;
    search->knots[0].first_lane = 0;
    search->knots[0].end_lane = LANES;
    for (int lane = 0; lane < LANES; lane++)
        search->knots[0].costs[lane] = starting_cost(search, lane, first_lane);
    for (size_t to = 1; to < count; to++) {
        if (search->prunes)
            prune(&search->knots[to - 1], search->tuning->beam_width);
        reach_knot(search, to);
    }
    const knot *last = &search->knots[count - 1];
    int lane = last_lane == ANY_LANE ? best_lane(last) : last_lane;
    if (last->costs[lane] != UNREACHED)
        trace_back(search, lane, route);
    return last->costs[lane];
}

static route_search begin_search(const wb_ship_plan *plan, wb_interval span, bool thorough) {
    route_search search = {.ship = &plan->recipe->ship,
                           .tuning = &plan->tuning.search,
                           .legs = thorough ? thorough_legs : usual_legs};
    search.course = wb_lay_out_course(plan, span, thorough);
    search.knots = WB_NEW(knot, search.course.knots.count);
    return search;
}

static void end_search(route_search *search) {
    wb_course_free(&search->course);
    WB_CLEAR(&search->encounters);
    wb_free(search->knots);
}

static int lane_of(double x) {
    return (int)lround(x * WB_LANE_STEPS);
}

/* A loop's route must end in the lane that it starts in. The best route with free ends shows which to try. */
static void find_round_trip(route_search *search, wb_waypoints *route) {
    find_route(search, ANY_LANE, ANY_LANE, route);
    int start_lane = lane_of(route->items[0].x);
    int end_lane = lane_of(WB_LAST(route)->x);
    if (start_lane == end_lane)
        return;
    const int lanes[] = {end_lane, start_lane, (start_lane + end_lane) / 2};
    double least_cost = UNREACHED;
    int best = end_lane;
    for (size_t i = 0; i < WB_COUNT(lanes); i++) {
        double cost = find_route(search, lanes[i], lanes[i], route);
        if (cost < least_cost) {
            least_cost = cost;
            best = lanes[i];
        }
    }
    find_route(search, best, best, route);
}

void wb_search_route(wb_ship_plan *plan, bool thorough) {
    double loop_seconds = plan->common->loop_seconds;
    double just_past_the_end =
        ceil(plan->common->analysis->track.duration * WB_SPAWN_STEPS + 1) / WB_SPAWN_STEPS;
    route_search search =
        begin_search(plan, (wb_interval){0, loop_seconds > 0 ? loop_seconds : just_past_the_end}, thorough);
    if (loop_seconds > 0) {
        find_round_trip(&search, &plan->route);
    } else {
        /* A lane that is far behind may be the only way past a fixed spawn ahead. */
        search.prunes = !thorough && !plan->has_placed_in_play;
        find_route(&search, NEAR_THE_MIDDLE, ANY_LANE, &plan->route);
    }
    end_search(&search);
}

void wb_search_route_between(wb_ship_plan *plan, wb_waypoint entry, wb_waypoint exit, bool thorough) {
    if (exit.time <= entry.time)
        return;
    route_search search = begin_search(plan, (wb_interval){entry.time, exit.time}, thorough);
    wb_waypoints part = {0};
    if (find_route(&search, lane_of(entry.x), lane_of(exit.x), &part) != UNREACHED) {
        wb_waypoints whole = {0};
        WB_EACH (point, &plan->route)
            if (point->time < entry.time)
                WB_PUSH(&whole, *point);
        WB_EACH (point, &part)
            add_waypoint(&whole, *point);
        WB_EACH (point, &plan->route)
            if (point->time > exit.time)
                add_waypoint(&whole, *point);
        WB_CLEAR(&plan->route);
        plan->route = whole;
    }
    WB_CLEAR(&part);
    end_search(&search);
}

/* `later` says which end of a moving leg to take. */
static wb_waypoint rest_near(const wb_ship_plan *plan, double time, bool later) {
    const wb_waypoints *route = &plan->route;
    time = wb_round_spawn(time);
    size_t next = WB_FIRST_FROM(route->items, route->count, time, time);
    if (next == route->count)
        return *WB_LAST(route);
    wb_waypoint after = route->items[next];
    if (next == 0 || after.time == time)
        return after;
    wb_waypoint before = route->items[next - 1];
    if (before.x == after.x)
        return (wb_waypoint){time, after.x};
    return later ? after : before;
}

wb_waypoint wb_rest_after(const wb_ship_plan *plan, double time) {
    return rest_near(plan, time, true);
}

wb_waypoint wb_rest_before(const wb_ship_plan *plan, double time) {
    return rest_near(plan, time, false);
}
