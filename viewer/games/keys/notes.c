/* A bare number here is a size in the highway's units, or a gain of light. */
#include "viewer/games/keys/notes.h"

#include "base/numbers.h"
#include "viewer/games/keys/performance.h"

#define HEAD_THICKNESS 34.0
#define HOLD_WIDTH_SHARE 0.52 /* of the lane, so that a hold's head stands out from its body */

enum { MOST_NOTES = 200 }; /* in a lane; it bounds the work of a frame, whatever the level holds */

typedef enum { NOTE_GONE, NOTE_COMING, NOTE_HELD, NOTE_LOST } note_state;

static const wb_colour lost_colour = {0.07F, 0.07F, 0.085F, 1};

static double y_of(const wb_playthrough *game, const wb_highway *highway, int64_t time) {
    return -wb_seconds_since(game, time) * highway->speed;
}

static note_state state_of(const wb_performance *performance, int lane, int64_t number) {
    const wb_lane_state *state = &performance->judge.states[lane];
    if (number >= state->next)
        return NOTE_COMING;
    if (state->is_holding && number == state->held)
        return NOTE_HELD;
    for (size_t back = 0; wb_recent_verdict(performance, back); back++) {
        const wb_verdict *verdict = wb_recent_verdict(performance, back);
        if (verdict->lane == lane && verdict->note == number && verdict->kind != WB_VERDICT_STRAY)
            return verdict->judgement == WB_MISS ? NOTE_LOST : NOTE_GONE;
    }
    /* Only a long hold that was lost is still in view when its verdict is forgotten. */
    return NOTE_LOST;
}

static void add_head(wb_slabs *slabs, const wb_highway *highway, int lane, double y, bool is_lost) {
    if (y < highway->near - HEAD_THICKNESS)
        return;
    /* Distance would flatten it to a hair, so it is made longer there. */
    double half = HEAD_THICKNESS * wb_highway_shrink(highway, y) / 2;
    wb_colour colour =
        is_lost ? lost_colour
                : wb_scale_colour(wb_lane_colour(highway->lanes, lane, highway->is_colour_blind), 1.35, 1);
    wb_slab head = {wb_lane_x(highway, lane), highway->lane_width - 12, y - half, y + half, .radius = 11,
                    .colour = colour};
    wb_add_slab(slabs, head);
    if (is_lost)
        return;
    wb_slab core = {head.x,       head.width - 26, y - half / 5,
                    y + half / 5, .radius = 4,     .colour = {1.5F, 1.5F, 1.5F, 1}};
    wb_add_slab(slabs, core);
}

static void add_hold_body(wb_slabs *slabs, const wb_highway *highway, int lane, wb_interval span,
                          note_state state) {
    /* Brighter bodies would pass the limit on flashes, in a run of chords of short holds. */
    static const double fill_gains[] = {[NOTE_COMING] = 0.09, [NOTE_HELD] = 0.2, [NOTE_LOST] = 0.25};
    wb_colour colour =
        state == NOTE_LOST ? lost_colour : wb_lane_colour(highway->lanes, lane, highway->is_colour_blind);
    double near = fmax(span.low, highway->near);
    double far = fmin(span.high, highway->far);
    double cap = 9 * wb_highway_shrink(highway, fmax(far, 0));
    wb_slab rim = {wb_lane_x(highway, lane), HOLD_WIDTH_SHARE * highway->lane_width, near, far, .radius = 8,
                   .colour = colour};
    wb_slab fill = {rim.x, rim.width - 8, near, far - cap, .radius = 4};
    fill.colour = wb_scale_colour(colour, fill_gains[state], 1);
    wb_add_slab(slabs, rim);
    wb_add_slab(slabs, fill);
}

static void add_lane_notes(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway, int lane) {
    const wb_performance *performance = wb_performance_of(game);
    int64_t oldest = wb_milliseconds(wb_playthrough_clock(game) + highway->near / highway->speed);
    /* The note before may be a hold that is still in view. */
    int64_t first = wb_first_lane_note_from(&performance->lanes, lane, oldest) - 1;
    first = WB_MAX(first, performance->judge.states[lane].first);
    for (int64_t number = first; number < first + MOST_NOTES; number++) {
        wb_lane_note note = wb_lane_note_at(&performance->lanes, lane, number);
        wb_interval span = {y_of(game, highway, note.time), y_of(game, highway, note.end)};
        if (span.low > highway->far)
            return;
        note_state state = state_of(performance, lane, number);
        if (state == NOTE_GONE)
            continue;
        if (state == NOTE_HELD)
            span.low = fmax(span.low, 0);
        if (note.end > note.time)
            add_hold_body(slabs, highway, lane, span, state);
        add_head(slabs, highway, lane, span.low, state == NOTE_LOST);
    }
}

/* The nearest lane to the right with a note to come at this time, or the lane itself if there is none. */
static int next_lane_of_chord(const wb_performance *performance, int lane, int64_t time) {
    for (int other = lane + 1; other < performance->lanes.count; other++) {
        int64_t number = wb_first_lane_note_from(&performance->lanes, other, time);
        bool is_coming = number >= performance->judge.states[other].next;
        if (is_coming && wb_lane_note_at(&performance->lanes, other, number).time == time)
            return other;
    }
    return lane;
}

static void add_chord_ties(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway, int lane) {
    const wb_performance *performance = wb_performance_of(game);
    int64_t first = performance->judge.states[lane].next;
    for (int64_t number = first; number < first + MOST_NOTES; number++) {
        int64_t time = wb_lane_note_at(&performance->lanes, lane, number).time;
        double y = y_of(game, highway, time);
        if (y > highway->far)
            return;
        if (y < highway->near)
            continue;
        double left = wb_lane_x(highway, lane);
        double right = wb_lane_x(highway, next_lane_of_chord(performance, lane, time));
        double half = 3.5 * wb_highway_shrink(highway, y);
        wb_add_slab(slabs, (wb_slab){(left + right) / 2, right - left, y - half, y + half,
                                     .colour = {0.5F, 0.5F, 0.55F, 1}});
    }
}

void wb_add_notes(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway) {
    for (int lane = 0; lane < highway->lanes; lane++)
        add_chord_ties(slabs, game, highway, lane);
    for (int lane = 0; lane < highway->lanes; lane++)
        add_lane_notes(slabs, game, highway, lane);
}
