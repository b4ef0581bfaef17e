#include "generator/games/ship/course.h"

#include "base/statistics.h"

/* A thorough course has this many extra knots on each side of a fixed spawn, this far apart. They cover the
 * 0.4 s in which a usual ship crosses half the field. They lie on one grid, so that neighbouring spawns share
 * them. */
enum { THOROUGH_KNOTS = 5 };
#define THOROUGH_KNOT_SECONDS 0.08

/* A spawn that is gone this long before a span, or appears this long after it, has no box in it. */
#define OUT_OF_PLAY_SECONDS 1.0

/* A box this wide on each side holds the nearest lane, even after rounding. */
#define NEAREST_LANE (0.6 / WB_LANE_STEPS)
/* So that a lane which only just touches a pickup does not count on it. */
#define REACH_TOLERANCE 1e-6

static void add_gain(wb_course *course, double time, double x, double half_width, int64_t worth) {
    wb_box box = {time, time, {x - half_width, x + half_width}};
    WB_PUSH(&course->boxes, (wb_cost_box){.box = box, .cost = -worth});
}

/* A formation's line is worth following once at each moment, however many threats stand beside it. */
static bool marks_line(const wb_ship_plan *plan, size_t index) {
    const wb_candidate *candidate = &plan->candidates.items[index];
    /* A lock keeps no lines, and edits must come out the same over a passage whether it is locked or not. */
    bool ignores_lines = plan->patch && plan->patch->kind == WB_PATCH_EDITS;
    if (ignores_lines || !candidate->has_line || !wb_is_crossing_threat(&candidate->spawn))
        return false;
    return index == 0 || !candidate[-1].has_line || candidate[-1].spawn.time != candidate->spawn.time;
}

static void add_boxes(const wb_ship_plan *plan, size_t index, const wb_boxes *footprint, wb_course *course) {
    const wb_search_tuning *tuning = &plan->tuning.search;
    const wb_candidate *candidate = &plan->candidates.items[index];
    const wb_spawn *spawn = &candidate->spawn;
    bool is_rerolling = plan->patch && plan->patch->kind == WB_PATCH_REROLL;
    bool must_stay = candidate->fixed || (is_rerolling && candidate->settled);
    int64_t threat_cost = must_stay ? tuning->fixed_threat_cost : tuning->threat_cost;
    WB_EACH (box, footprint)
        WB_PUSH(&course->boxes, (wb_cost_box){.box = *box, .cost = threat_cost});

    double reach = plan->recipe->ship.radius + spawn->prototype->radius - REACH_TOLERANCE;
    double centre = fmin(reach, NEAREST_LANE);
    if (marks_line(plan, index))
        add_gain(course, spawn->time, candidate->line, centre, tuning->line_worth);
    if (wb_is_crossing_pickup(spawn)) {
        add_gain(course, spawn->time, spawn->x, reach,
                 must_stay ? tuning->fixed_pickup_worth : tuning->pickup_worth);
        add_gain(course, spawn->time, spawn->x, centre, tuning->centred_worth);
    }
    if (wb_is_crossing_pickup(spawn) && spawn->duration > 0 && plan->tuning.pieces.stays_for_duration) {
        double trail_end = wb_round_spawn(spawn->time + spawn->duration);
        add_gain(course, trail_end, spawn->x, centre, tuning->line_worth);
        WB_PUSH(&course->trail_ends, trail_end);
    }
}

static void add_thorough_knots(const wb_spawn *spawn, const wb_boxes *footprint, wb_course *course) {
    WB_EACH (box, footprint)
        WB_PUSH(&course->knots, wb_round_spawn(box->end));
    if (!wb_in_play(spawn))
        return;
    double nearest = wb_round(spawn->time, 1 / THOROUGH_KNOT_SECONDS);
    for (int i = 1; i <= THOROUGH_KNOTS; i++) {
        WB_PUSH(&course->knots, wb_round_spawn(nearest - i * THOROUGH_KNOT_SECONDS));
        WB_PUSH(&course->knots, wb_round_spawn(nearest + i * THOROUGH_KNOT_SECONDS));
    }
}

/* Leaves them inside the span and apart, with one at each of its ends. */
static void tidy_knots(wb_doubles *knots, wb_interval span, double least_gap) {
    size_t kept = 0;
    WB_EACH (time, knots) {
        if (*time < span.low || *time >= span.high)
            continue;
        knots->items[kept] = *time;
        kept++;
    }
    knots->count = kept;
    WB_PUSH(knots, span.low);
    wb_sort_apart(knots, least_gap);
    WB_PUSH(knots, span.high);
}

/* A trail's end is a knot too, unless it would displace the knot of a spawn. */
static void add_trail_knots(wb_course *course) {
    wb_sort_apart(&course->knots, 0);
    wb_doubles spawn_knots = course->knots;
    size_t kept = 0;
    WB_EACH (time, &course->trail_ends)
        if (!wb_count_between(&spawn_knots, *time - 2 * WB_SAME_MOMENT, *time + 2 * WB_SAME_MOMENT)) {
            course->trail_ends.items[kept] = *time;
            kept++;
        }
    for (size_t i = 0; i < kept; i++)
        WB_PUSH(&course->knots, course->trail_ends.items[i]);
    WB_CLEAR(&course->trail_ends);
}

/* What lies over the seam of a loop is met at the other end too. */
static void wrap_boxes(wb_course *course, double loop_seconds) {
    size_t count = course->boxes.count;
    for (size_t i = 0; i < count; i++) {
        wb_cost_box wrapped = course->boxes.items[i];
        if (wrapped.box.start > 0 && wrapped.box.end <= loop_seconds)
            continue;
        double shift = wrapped.box.start > 0 ? -loop_seconds : loop_seconds;
        wrapped.box.start += shift;
        wrapped.box.end += shift;
        WB_PUSH(&course->boxes, wrapped);
    }
}

/* Boxes that tie are only ever added up, so their order does not matter. */
static int compare_starts(const void *a, const void *b) {
    const wb_cost_box *first = a;
    const wb_cost_box *second = b;
    return WB_COMPARE(first->box.start, second->box.start);
}

wb_course wb_lay_out_course(const wb_ship_plan *plan, wb_interval span, bool thorough) {
    wb_course course = {0};
    wb_boxes footprint = {0};
    double loop_seconds = plan->common->loop_seconds;
    for (size_t i = 0; i < plan->candidates.count; i++) {
        const wb_candidate *candidate = &plan->candidates.items[i];
        bool is_far_off = candidate->spawn.leave < span.low - OUT_OF_PLAY_SECONDS ||
                          candidate->spawn.appear > span.high + OUT_OF_PLAY_SECONDS;
        if (candidate->dropped || (is_far_off && loop_seconds == 0))
            continue;
        footprint.count = 0;
        if (wb_is_threat(&candidate->spawn))
            wb_add_footprint(&plan->recipe->ship, &candidate->spawn, &footprint);
        add_boxes(plan, i, &footprint, &course);
        if (wb_in_play(&candidate->spawn))
            WB_PUSH(&course.knots, candidate->spawn.time);
        if (thorough && candidate->fixed)
            add_thorough_knots(&candidate->spawn, &footprint, &course);
    }
    WB_CLEAR(&footprint);
    if (course.trail_ends.count)
        add_trail_knots(&course);
    tidy_knots(&course.knots, span, thorough ? 0 : WB_SAME_MOMENT);
    if (loop_seconds > 0)
        wrap_boxes(&course, loop_seconds);

    WB_SORT(&course.boxes, compare_starts);
    double horizon = -INFINITY;
    WB_EACH (item, &course.boxes) {
        horizon = fmax(horizon, item->box.end);
        item->horizon = horizon;
    }
    return course;
}

void wb_course_free(wb_course *course) {
    WB_CLEAR(&course->boxes);
    WB_CLEAR(&course->knots);
}
