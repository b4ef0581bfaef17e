#include "rules/keys/judge.h"

#include <assert.h>

/* A press that takes no note is a stray only this near to some note, so that tapping along in a rest is free.
 */
enum { STRAY_MILLISECONDS = 250 };

void wb_keys_start(wb_keys_judge *judge, const wb_lanes *lanes, int64_t start) {
    *judge = (wb_keys_judge){.lanes = lanes, .start = start, .time = -WB_NO_NOTE_TIME};
    for (int lane = 0; lane < lanes->count; lane++) {
        wb_lane_state *state = &judge->states[lane];
        state->first = wb_first_lane_note_from(lanes, lane, start);
        state->next = state->first;
    }
}

static void give(wb_keys_judge *judge, wb_verdict verdict) {
    wb_keys_score_add(&judge->score, &verdict);
    judge->recent[judge->verdict_count % WB_RECENT_VERDICTS] = verdict;
    judge->verdict_count++;
}

static wb_lane_note next_note(const wb_keys_judge *judge, int lane) {
    return wb_lane_note_at(judge->lanes, lane, judge->states[lane].next);
}

static int64_t end_of_hold(const wb_keys_judge *judge, int lane) {
    assert(judge->states[lane].is_holding);
    return wb_lane_note_at(judge->lanes, lane, judge->states[lane].held).end;
}

/* A hold that is missed loses its end too. */
static void miss_next_note(wb_keys_judge *judge, int lane, int64_t time) {
    wb_lane_note note = next_note(judge, lane);
    int64_t number = judge->states[lane].next++;
    give(judge, (wb_verdict){WB_VERDICT_PRESS, WB_MISS, time, 0, lane, number});
    if (note.end > note.time)
        give(judge, (wb_verdict){WB_VERDICT_RELEASE, WB_MISS, time, 0, lane, number});
}

static void end_hold(wb_keys_judge *judge, int lane, int64_t time) {
    wb_lane_state *state = &judge->states[lane];
    int64_t error = time - end_of_hold(judge, lane);
    wb_judgement judgement = wb_judge(wb_release_windows, error);
    state->is_holding = false;
    if (judgement == WB_MISS)
        give(judge, (wb_verdict){WB_VERDICT_BREAK, WB_MISS, time, 0, lane, state->held});
    else
        give(judge, (wb_verdict){WB_VERDICT_RELEASE, judgement, time, (int)error, lane, state->held});
}

/* The last moment at which a note can be hit, or at which a hold ends by itself. */
typedef struct {
    int64_t time;
    int lane;
    bool ends_hold;
} deadline;

/* Of those at one time, the leftmost lane's is first, and in a lane the hold's. */
static deadline first_deadline(const wb_keys_judge *judge) {
    deadline first = {.time = WB_NO_NOTE_TIME};
    for (int lane = 0; lane < judge->lanes->count; lane++) {
        if (judge->states[lane].is_holding) {
            int64_t last_release = end_of_hold(judge, lane) + wb_release_windows[WB_BAD];
            if (last_release < first.time)
                first = (deadline){last_release, lane, true};
        }
        int64_t last_press = next_note(judge, lane).time + wb_press_windows[WB_BAD];
        if (last_press < first.time)
            first = (deadline){last_press, lane, false};
    }
    return first;
}

void wb_keys_advance(wb_keys_judge *judge, int64_t time) {
    assert(time < WB_NO_NOTE_TIME);
    if (time <= judge->time)
        return;
    for (deadline due = first_deadline(judge); due.time < time; due = first_deadline(judge)) {
        if (due.ends_hold)
            end_hold(judge, due.lane, due.time);
        else
            miss_next_note(judge, due.lane, due.time);
    }
    judge->time = time;
}

/* It looks at each lane's next note, and at the one before that if it was played. */
static bool is_among_notes(const wb_keys_judge *judge, int64_t time) {
    for (int lane = 0; lane < judge->lanes->count; lane++) {
        const wb_lane_state *state = &judge->states[lane];
        if (next_note(judge, lane).time - time <= STRAY_MILLISECONDS)
            return true;
        bool has_played = state->next > state->first;
        if (has_played &&
            time - wb_lane_note_at(judge->lanes, lane, state->next - 1).time <= STRAY_MILLISECONDS)
            return true;
    }
    return false;
}

static bool is_following_note_nearer(const wb_keys_judge *judge, int lane, int64_t time) {
    wb_lane_note following = wb_lane_note_at(judge->lanes, lane, judge->states[lane].next + 1);
    return llabs(time - following.time) < llabs(time - next_note(judge, lane).time);
}

/* A press takes the nearest note, so that one miss in a run on a key does not make all the rest late. */
static void press(wb_keys_judge *judge, int lane, int64_t time) {
    wb_lane_state *state = &judge->states[lane];
    while (is_following_note_nearer(judge, lane, time))
        miss_next_note(judge, lane, time);

    wb_lane_note note = next_note(judge, lane);
    int64_t error = time - note.time;
    wb_judgement judgement = wb_judge(wb_press_windows, error);
    if (judgement == WB_MISS) {
        if (is_among_notes(judge, time))
            give(judge, (wb_verdict){WB_VERDICT_STRAY, WB_MISS, time, 0, lane, state->next});
        return;
    }
    give(judge, (wb_verdict){WB_VERDICT_PRESS, judgement, time, (int)error, lane, state->next});
    state->is_holding = note.end > note.time;
    state->held = state->next;
    state->next++;
}

void wb_keys_apply(wb_keys_judge *judge, wb_key_event event) {
    assert(event.lane >= 0 && event.lane < judge->lanes->count);
    assert(event.time >= judge->time);
    wb_keys_advance(judge, event.time);
    wb_lane_state *state = &judge->states[event.lane];
    if (state->is_down == event.is_down)
        return;
    state->is_down = event.is_down;
    if (event.is_down)
        press(judge, event.lane, event.time);
    else if (state->is_holding)
        end_hold(judge, event.lane, event.time);
}
