#include "generator/games/ship/line.h"

#include "base/random.h"
#include "generator/games/ship/formations.h"
#include "generator/games/ship/shapes.h"

#define SAME_PLACE 1e-6

/* Apart from the draws of shapes.c and pieces.c. */
enum { DRAW_SIDE = 8, DRAW_INSET };

/* A note this long is heard as held. Its trail is cut short in these steps, until the ship can still reach
 * the next note, and is left out if less than this remains. */
#define LONG_NOTE_SECONDS 0.45
#define TRAIL_STEP_SECONDS 0.05
#define SHORTEST_TRAIL_SECONDS 0.25

/* The five pieces of a kit stand from left to right as a drummer faces them. Each has this share of the
 * range, and starts this far from the one before. */
typedef enum { HATS, SNARE, KICK, TOMS, CYMBALS_AND_THE_REST } kit_piece;
#define KIT_PIECE_WIDTH 0.16
#define KIT_PIECE_STEP 0.21

/* By General MIDI's numbers. */
static kit_piece kit_piece_of(int note) {
    enum { CRASH_CYMBAL = 49 };
    if (note == 42 || note == 44 || note == 46)
        return HATS;
    if (note >= 37 && note <= 40)
        return SNARE;
    if (note == 35 || note == 36)
        return KICK;
    if (note >= 41 && note <= 50 && note != CRASH_CYMBAL)
        return TOMS;
    return CYMBALS_AND_THE_REST;
}

wb_interval wb_place_range(const wb_active_rule *active, const wb_place *place, const wb_moment *moment) {
    if (place->notes && moment->note != WB_NOT_GIVEN) {
        wb_interval own = place->notes[moment->note];
        if (own.low <= own.high)
            return own;
    }
    wb_curve_input input = wb_rule_input_at(active, moment->time);
    double low = wb_curve_at(&place->low, input);
    double high = wb_curve_at(&place->high, input);
    wb_interval share = {0, 1};
    if (place->kind == WB_PLACE_KIT) {
        share.low = kit_piece_of(moment->note) * KIT_PIECE_STEP;
        share.high = share.low + KIT_PIECE_WIDTH;
    }
    return (wb_interval){wb_mix(low, high, share.low), wb_mix(low, high, share.high)};
}

/* Counted from the middle of the field. */
static double nearest_lane(double x) {
    return round((x - WB_MID_FIELD) * WB_LANE_STEPS);
}

/* The lanes that the ship can move in this long, with the effort that is set at a time. */
static double lanes_in_reach(const wb_ship_plan *plan, const wb_active_rule *active, double time,
                             double seconds) {
    double effort = wb_rule_setting(active, WB_SET_EFFORT, time);
    return floor(effort * wb_ship_reach(&plan->recipe->ship, seconds) * WB_LANE_STEPS);
}

/* A moment's own time is rounded to a millisecond, which could put a lane in reach in one bar and not in
 * the next. */
static double time_of(const wb_ship_plan *plan, const wb_line_point *point) {
    if (plan->tuning.line.uses_exact_times)
        return wb_grid_seconds(&plan->common->grid, point->moment->beats);
    return point->moment->time;
}

static void pull_toward(const wb_ship_plan *plan, const wb_active_rule *active, wb_waypoint neighbour,
                        wb_line_point *point) {
    double reach =
        lanes_in_reach(plan, active, point->moment->time, fabs(time_of(plan, point) - neighbour.time));
    double from = nearest_lane(neighbour.x);
    point->x = WB_MID_FIELD + wb_clamp(nearest_lane(point->x), from - reach, from + reach) / WB_LANE_STEPS;
}

/* Pulls a point toward its neighbour, which may be NULL, until a ship can fly between them with the effort
 * that is set. The point is left on a lane, so that the route search can always find the line. */
static void keep_in_reach(const wb_ship_plan *plan, const wb_active_rule *active,
                          const wb_line_point *neighbour, wb_line_point *point) {
    if (neighbour)
        pull_toward(plan, active, (wb_waypoint){time_of(plan, neighbour), neighbour->x}, point);
    else
        point->x = WB_MID_FIELD + nearest_lane(point->x) / WB_LANE_STEPS;
}

/* A line that lags behind a leap, or runs into the end of its range, could step against the tune. So each
 * step goes the tune's way by at least a lane to a semitone, as far as the field allows. */
static void step_with_tune(const wb_line_point *previous, wb_line_point *point) {
    enum { MOST_FORCED_LANES = 3 };
    if (!previous || !previous->moment->tune || !point->moment->tune)
        return;
    int rise = point->moment->tune - previous->moment->tune;
    double forced = wb_clamp(rise, -MOST_FORCED_LANES, MOST_FORCED_LANES) / WB_LANE_STEPS;
    double step = point->x - previous->x;
    if (rise == 0 || step * forced < forced * forced)
        point->x = wb_clamp(previous->x + forced, 0, 1);
}

/* A sweep or a tune is the same with any seed, so a reroll also draws it in from one side of its range, by a
 * tenth to a quarter. */
static double vary_share(const wb_place *place, uint64_t key, double share) {
    if (place->kind != WB_PLACE_SWEEP && place->kind != WB_PLACE_PITCH && place->kind != WB_PLACE_MELODY)
        return share;
    double inset = wb_mix(0.1, 0.25, wb_random(key, DRAW_INSET));
    return wb_random(key, DRAW_SIDE) < 0.5 ? wb_mix(inset, 1, share) : wb_mix(0, 1 - inset, share);
}

/* Draws the passage's whole phrase, and appends the points that are played. */
static void draw_passage(const wb_ship_plan *plan, const wb_active_rule *active, const wb_passage *passage,
                         wb_line *line) {
    const wb_formation *formation = wb_passage_formation(plan, active, passage);
    wb_guests guests = wb_choose_guests(plan, active, passage);
    uint64_t key = wb_phrase_key(active, passage->seed, passage->phrase);
    wb_line phrase = {0};
    WB_EACH (moment, &passage->moments)
        WB_PUSH(&phrase,
                (wb_line_point){
                    .moment = moment, .phrase = passage->phrase, .formation = formation, .guests = guests});
    bool follows_tune = wb_shape_phrase(plan, active, &formation->line, key, &phrase) == WB_PLACE_MELODY;
    const wb_line_point *previous = NULL;
    WB_EACH (point, &phrase) {
        wb_interval range = wb_place_range(active, &formation->line, point->moment);
        if (plan->common->reroll)
            point->x = vary_share(&formation->line, key, point->x);
        point->x = wb_mix(range.low, range.high, point->x);
        if (follows_tune && wb_has_formations(active))
            step_with_tune(previous, point);
        if (wb_has_formations(active))
            keep_in_reach(plan, active, previous, point);
        if (point->moment->played)
            WB_PUSH(line, *point);
        previous = point;
    }
    WB_CLEAR(&phrase);
}

/* From the end, so that a phrase bends toward the next one's start and that start stays as it was drawn. */
static void join_formations(const wb_ship_plan *plan, const wb_active_rule *active, wb_line *line) {
    double loop_seconds = plan->common->loop_seconds;
    if (loop_seconds > 0 && line->count) {
        wb_waypoint next_lap = {line->items[0].moment->time + loop_seconds, line->items[0].x};
        pull_toward(plan, active, next_lap, WB_LAST(line));
    }
    for (size_t next = line->count; next > 1; next--) {
        const wb_line_point *later = &line->items[next - 1];
        pull_toward(plan, active, (wb_waypoint){time_of(plan, later), later->x}, &line->items[next - 2]);
    }
}

/* A reroll's line leaves the level's route at the entry, and is back on it by the exit. */
static void join_route(const wb_ship_plan *plan, const wb_active_rule *active, wb_line *line) {
    wb_waypoint neighbour = plan->entry;
    WB_EACH (point, line) {
        if (point->moment->time <= plan->entry.time)
            continue;
        pull_toward(plan, active, neighbour, point);
        neighbour = (wb_waypoint){point->moment->time, point->x};
    }
    neighbour = plan->exit;
    for (size_t next = line->count; next > 0; next--) {
        wb_line_point *point = &line->items[next - 1];
        double time = point->moment->time;
        if (time <= plan->entry.time || time >= plan->exit.time) {
            /* A lane to one side still meets a pickup, so that even the shortest passage can change. */
            double side = wb_random(point->key, DRAW_SIDE) < 0.5 ? -1 : 1;
            point->x = wb_clamp(wb_route_x(wb_planned_route(plan), time) + side / WB_LANE_STEPS, 0, 1);
            continue;
        }
        pull_toward(plan, active, neighbour, point);
        neighbour = (wb_waypoint){time, point->x};
    }
}

/* A trail lasts for its note, or until the ship must leave for the next place. */
static double trail_seconds(const wb_ship_plan *plan, const wb_active_rule *active, const wb_line *line,
                            const wb_line_point *point) {
    double start = point->moment->time;
    double seconds = fmin(point->moment->tune_seconds, point->phrase->end - start);
    const wb_line_point *next = point + 1;
    const wb_line_point *end = line->items + line->count;
    while (next < end && next->x == point->x)
        next++;
    if (next == end)
        return seconds;
    double lanes = fabs(nearest_lane(next->x) - nearest_lane(point->x));
    double free_seconds = next->moment->time - start;
    seconds = fmin(seconds, free_seconds);
    while (seconds > 0 && lanes_in_reach(plan, active, start, free_seconds - seconds) < lanes)
        seconds -= TRAIL_STEP_SECONDS;
    return seconds;
}

static void lay_trails(const wb_ship_plan *plan, const wb_active_rule *active, wb_line *line) {
    double last_trail_end = -INFINITY;
    WB_EACH (point, line) {
        const wb_moment *moment = point->moment;
        bool is_held =
            point->formation->line.kind == WB_PLACE_MELODY && moment->tune_seconds >= LONG_NOTE_SECONDS;
        if (!is_held || moment->silent || moment->time < last_trail_end)
            continue;
        double seconds = trail_seconds(plan, active, line, point);
        if (seconds < SHORTEST_TRAIL_SECONDS)
            continue;
        point->trail_seconds = wb_round_spawn(seconds);
        last_trail_end = moment->time + seconds;
    }
}

/* A Gray code never repeats a place, but one phrase may start where the last ended. Such a point moves half
 * the range toward the middle, which is between two codes, so it repeats neither neighbour. */
static void avoid_repeats(const wb_active_rule *active, const wb_place *place, wb_line *line) {
    enum { HALF_STEPS_ACROSS = 2 * (WB_GRAY_CODES - 1), HALF_STEPS_MOVED = HALF_STEPS_ACROSS / 2 };
    const wb_line_point *last_spawned[WB_SEQUENCES] = {0};
    WB_EACH (point, line) {
        int sequence = wb_sequence_of(place, point->moment);
        const wb_line_point *before = last_spawned[sequence];
        if (before && fabs(before->x - point->x) < SAME_PLACE) {
            wb_interval range = wb_place_range(active, place, point->moment);
            double half_step = (range.high - range.low) / HALF_STEPS_ACROSS;
            bool is_in_lower_half = 2 * point->x < range.low + range.high;
            point->x += (is_in_lower_half ? HALF_STEPS_MOVED : -HALF_STEPS_MOVED) * half_step;
        }
        if (!point->moment->silent)
            last_spawned[sequence] = point;
    }
}

wb_line wb_draw_line(const wb_ship_plan *plan, const wb_active_rule *active, const wb_passages *passages) {
    wb_line line = {0};
    WB_EACH (passage, passages)
        if (passage->moments.count)
            draw_passage(plan, active, passage, &line);
    const wb_place *own_place = &wb_ship_rule_of(active)->own.line;
    if (wb_has_formations(active)) {
        join_formations(plan, active, &line);
        if (plan->common->reroll)
            join_route(plan, active, &line);
        lay_trails(plan, active, &line);
    } else if (own_place->kind == WB_PLACE_GRAY || own_place->kind == WB_PLACE_KIT) {
        avoid_repeats(active, own_place, &line);
    }
    return line;
}
