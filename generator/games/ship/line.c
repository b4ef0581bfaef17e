#include "generator/games/ship/line.h"

#include "generator/games/ship/formations.h"
#include "generator/games/ship/shapes.h"

#define SAME_PLACE 1e-6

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

/* Pulls a point toward its neighbour, which may be NULL, until a ship can fly between them with the effort
 * that is set. The point is left on a lane, so that the route search can always find the line. */
static void keep_in_reach(const wb_ship_plan *plan, const wb_active_rule *active,
                          const wb_line_point *neighbour, wb_line_point *point) {
    double lane = nearest_lane(point->x);
    if (neighbour) {
        double effort = wb_rule_setting(active, WB_SET_EFFORT, point->moment->time);
        double seconds = fabs(point->moment->time - neighbour->moment->time);
        double reach = floor(effort * wb_ship_reach(&plan->recipe->ship, seconds) * WB_LANE_STEPS);
        double from = nearest_lane(neighbour->x);
        lane = wb_clamp(lane, from - reach, from + reach);
    }
    point->x = WB_MID_FIELD + lane / WB_LANE_STEPS;
}

/* Draws the passage's whole phrase, and appends the points that are played. */
static void draw_passage(const wb_ship_plan *plan, const wb_active_rule *active, const wb_passage *passage,
                         wb_line *line) {
    const wb_formation *formation = wb_passage_formation(plan, active, passage);
    wb_line phrase = {0};
    WB_EACH (moment, &passage->moments)
        WB_PUSH(&phrase,
                (wb_line_point){.moment = moment, .phrase = passage->phrase, .formation = formation});
    wb_shape_phrase(plan, active, &formation->line, wb_phrase_key(active, passage->seed, passage->phrase),
                    &phrase);
    const wb_line_point *previous = NULL;
    WB_EACH (point, &phrase) {
        wb_interval range = wb_place_range(active, &formation->line, point->moment);
        point->x = wb_mix(range.low, range.high, point->x);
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
    for (size_t next = line->count; next > 1; next--)
        keep_in_reach(plan, active, &line->items[next - 1], &line->items[next - 2]);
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
    if (wb_has_formations(active))
        join_formations(plan, active, &line);
    else if (own_place->kind == WB_PLACE_GRAY || own_place->kind == WB_PLACE_KIT)
        avoid_repeats(active, own_place, &line);
    return line;
}
