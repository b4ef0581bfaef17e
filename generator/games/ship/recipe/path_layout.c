#include "generator/games/ship/recipe/path_layout.h"

#include <assert.h>

#include "base/memory.h"
#include "base/numbers.h"
#include <string.h>

/* A path's points and seconds are rounded to four decimals. Its anchor has six, since an error there moves
 * the crossing by the path's speed times as much. */
#define PATH_STEPS 1e4
#define ANCHOR_STEPS 1e6

/* A path that crosses the line is carried on to here, out of sight behind the ship, and at no less than this
 * speed so that one which has braked does not linger. */
#define EXIT_Y (-0.6)
#define LEAST_EXIT_SPEED 1.0

/* Any speed serves for a path that is stretched to the warning time. This one is about that of a straight
 * flight. */
#define UNTIMED_SPEED 2.0

#define SHORTEST_SECONDS 0.01
#define LONGEST_SECONDS 3600
#define STANDSTILL_SPEED 1e-3
#define ON_THE_LINE 1e-9

/* The crossing is looked for at this many times in each leg, and then halved down to well under a
 * microsecond. */
enum { CROSSING_PROBES = 256, BISECTIONS = 40 };

typedef struct {
    double depth;
    double beat_seconds;
    wb_arena *arena;
    wb_leg *legs;
    size_t count;
    wb_point end; /* of the last leg */
    double speed; /* there */
    bool timed;
} path_layout;

static wb_point rounded(double x, double y) {
    return (wb_point){wb_round(x, PATH_STEPS), wb_round(y, PATH_STEPS)};
}

static void set_points(wb_leg *leg, const wb_point *points, size_t count, wb_arena *arena) {
    if (!wb_leg_set_points(leg, points, count, arena))
        wb_host_out_of_memory();
}

/* A leg after the first may leave out its start. */
static bool shape_leg(path_layout *layout, const wb_leg_recipe *recipe, wb_leg *leg, wb_error *error) {
    bool is_first = layout->count == 0;
    size_t added = !is_first && recipe->point_count % 3 == 0 ? 1 : 0;
    size_t count = added + recipe->point_count;
    if (count % 3 != 1)
        return wb_fail(error, "%s.points: " WB_LEG_POINTS_RULE, recipe->place);
    wb_point *points = WB_TAKE(layout->arena, wb_point, count);
    points[0] = layout->end;
    for (size_t i = 0; i < recipe->point_count; i++)
        points[added + i] = rounded(recipe->points[i].x, recipe->points[i].y * layout->depth);
    if (!is_first && (points[0].x != layout->end.x || points[0].y != layout->end.y))
        return wb_fail(error, "%s.points[0]: must be where the leg before it ends; leave it out to join them",
                       recipe->place);
    set_points(leg, points, count, layout->arena);
    layout->end = points[count - 1];
    return true;
}

static double first_speed(const path_layout *layout, const wb_leg_recipe *recipe, double length,
                          double seconds) {
    if (seconds > 0)
        return length / seconds;
    if (recipe->has_speed)
        return recipe->speed;
    return recipe->acceleration != 0 || layout->speed > 0 ? layout->speed : UNTIMED_SPEED;
}

/* Under a steady acceleration a over a length d, last² = first² + 2 a d, and the mean speed is halfway
 * between. */
static bool time_leg(path_layout *layout, const wb_leg_recipe *recipe, wb_leg *leg, wb_error *error) {
    double length = wb_leg_length(leg);
    double seconds = recipe->time.value * (recipe->time.unit == WB_BEATS ? layout->beat_seconds : 1);
    bool accelerates = recipe->acceleration != 0;
    bool has_pace = recipe->has_speed || accelerates;
    if ((seconds > 0 && has_pace) || (accelerates && recipe->ease != WB_EASE_LINEAR))
        return wb_fail(error,
                       "%s: give \"speed\" with \"acceleration\", or \"speed\" or \"time\" with \"ease\"",
                       recipe->place);
    if (seconds > 0 || has_pace)
        layout->timed = true;

    double first = first_speed(layout, recipe, length, seconds);
    double last_squared = first * first + 2 * recipe->acceleration * length;
    double last = sqrt(fmax(last_squared, 0));
    if (seconds == 0 && !recipe->is_pause) {
        if (last_squared < 0 || first + last < STANDSTILL_SPEED)
            return wb_fail(error,
                           "%s: stops before the end of its %.2f units; raise \"speed\" or \"acceleration\"",
                           recipe->place, length);
        seconds = 2 * length / (first + last);
    }
    if (seconds < SHORTEST_SECONDS || seconds > LONGEST_SECONDS)
        return wb_fail(error, "%s: must last from %g to %d seconds", recipe->place, SHORTEST_SECONDS,
                       LONGEST_SECONDS);

    leg->seconds = wb_round(seconds, PATH_STEPS);
    leg->ease = recipe->ease;
    leg->accelerates = accelerates;
    if (accelerates)
        leg->ramp = wb_round((last - first) / (last + first), PATH_STEPS);
    if (!recipe->is_pause)
        layout->speed = last;
    return true;
}

static void add_exit(path_layout *layout) {
    enum { POINTS = 4 };
    wb_point *points = WB_TAKE(layout->arena, wb_point, POINTS);
    for (int i = 0; i < POINTS; i++)
        points[i] = rounded(layout->end.x, wb_mix(layout->end.y, EXIT_Y, i / (POINTS - 1.0)));
    double seconds = (layout->end.y - EXIT_Y) / fmax(layout->speed, LEAST_EXIT_SPEED);
    wb_leg *leg = &layout->legs[layout->count];
    leg->seconds = wb_round(fmax(seconds, SHORTEST_SECONDS), PATH_STEPS);
    set_points(leg, points, POINTS, layout->arena);
    layout->count++;
}

static bool has_crossed(const wb_path *path, double seconds) {
    return wb_path_point(path, seconds).y <= ON_THE_LINE;
}

static double bisect_crossing(const wb_path *path, double before, double after) {
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (before + after) / 2;
        if (has_crossed(path, middle))
            after = middle;
        else
            before = middle;
    }
    return after;
}

/* The seconds at which the path first reaches the ship's line, or 0 if it never does. */
static double find_crossing(const wb_path *path) {
    double before = 0;
    for (size_t i = 0; i < path->count; i++)
        for (int probe = 1; probe <= CROSSING_PROBES; probe++) {
            double after = path->legs[i].start + path->legs[i].seconds * probe / CROSSING_PROBES;
            if (has_crossed(path, after))
                return bisect_crossing(path, before, after);
            before = after;
        }
    return 0;
}

static void shift_sideways(path_layout *layout, double distance) {
    for (size_t i = 0; i < layout->count; i++) {
        wb_leg *leg = &layout->legs[i];
        wb_point *points = WB_TAKE(layout->arena, wb_point, leg->point_count);
        for (size_t j = 0; j < leg->point_count; j++)
            points[j] = (wb_point){wb_round(leg->points[j].x + distance, PATH_STEPS), leg->points[j].y};
        set_points(leg, points, leg->point_count, layout->arena);
    }
}

bool wb_lay_out_path(const wb_path_recipe *recipe, double depth, double beat_seconds, wb_arena *arena,
                     wb_laid_path *laid, wb_error *error) {
    assert(recipe->count > 0);
    path_layout layout = {.depth = depth, .beat_seconds = beat_seconds, .arena = arena};
    layout.legs = WB_TAKE(arena, wb_leg, recipe->count + 1);
    for (size_t i = 0; i < recipe->count; i++) {
        if (!shape_leg(&layout, &recipe->legs[i], &layout.legs[i], error) ||
            !time_leg(&layout, &recipe->legs[i], &layout.legs[i], error))
            return false;
        layout.count++;
    }
    if (layout.end.y <= 0 && layout.end.y > EXIT_Y)
        add_exit(&layout);

    /* A path that never crosses, such as a boss's, ends its first leg on the spawn's time. */
    wb_path path = {.name = wb_must(wb_arena_text(arena, recipe->name))};
    wb_path_set_legs(&path, layout.legs, layout.count);
    double crossing = find_crossing(&path);
    path.anchor = wb_round(crossing > 0 ? crossing : path.legs[0].seconds, ANCHOR_STEPS);
    if (path.anchor < SHORTEST_SECONDS)
        return wb_fail(error, "%s: must start in front of the ship, with y above 0", recipe->place);

    shift_sideways(&layout, -wb_round(wb_path_point(&path, path.anchor).x, PATH_STEPS));
    wb_path_set_legs(&path, layout.legs, layout.count);
    *laid = (wb_laid_path){.path = path, .crosses = crossing > 0, .timed = layout.timed};
    return true;
}

wb_path_recipe wb_repeat_legs(const wb_path_recipe *recipe, int rounds, wb_arena *arena) {
    enum { MOST_LEGS = WB_MOST_LEGS - 1 }; /* one is kept for the way out */
    size_t first = 0;
    while (first < recipe->count && !recipe->legs[first].repeats)
        first++;
    size_t end = first;
    while (end < recipe->count && recipe->legs[end].repeats)
        end++;
    wb_leg_recipe *legs = WB_TAKE(arena, wb_leg_recipe, MOST_LEGS);
    memcpy(legs, recipe->legs, end * sizeof *legs);
    size_t count = end;
    size_t after = recipe->count - end;
    for (int round = 1; round < rounds && count + (end - first) + after <= MOST_LEGS; round++) {
        memcpy(legs + count, recipe->legs + first, (end - first) * sizeof *legs);
        count += end - first;
    }
    memcpy(legs + count, recipe->legs + end, after * sizeof *legs);
    wb_path_recipe repeated = *recipe;
    repeated.legs = legs;
    repeated.count = count + after;
    return repeated;
}
