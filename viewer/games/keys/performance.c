#include "viewer/games/keys/performance.h"

#include "base/numbers.h"

enum { AUTOPILOT_TAP_MILLISECONDS = 60 }; /* about as long as a person's */

void *wb_performance_open(const wb_playthrough *game) {
    wb_performance *performance = WB_NEW(wb_performance, 1);
    performance->lanes = wb_lanes_of(game->content->level);
    return performance;
}

void wb_performance_close(void *state) {
    wb_performance *performance = state;
    wb_lanes_free(&performance->lanes);
    WB_CLEAR(&performance->recording);
    WB_CLEAR(&performance->playback.events);
    free(performance);
}

void wb_performance_start(wb_playthrough *game) {
    wb_performance *performance = wb_performance_of(game);
    int64_t start = game->has_playback ? performance->playback.start : wb_milliseconds(game->time);
    wb_keys_start(&performance->judge, &performance->lanes, start);
    performance->at_last_event = performance->judge;
    performance->recording.count = 0;
    performance->played_events = 0;
    for (int lane = 0; lane < WB_MOST_LANES; lane++) {
        performance->changed_at[lane] = -WB_NO_NOTE_TIME;
        performance->is_lit[lane] = false;
    }
}

/* An event that is stamped before the last one is moved up to it. */
static void apply(wb_performance *performance, wb_key_event event) {
    if (performance->judge.states[event.lane].is_down == event.is_down)
        return;
    wb_keys_judge *settled = &performance->at_last_event;
    event.time = WB_MAX(event.time, settled->time);
    wb_keys_apply(settled, event);
    performance->judge = *settled;
    performance->changed_at[event.lane] = event.time;
    WB_PUSH(&performance->recording, event);
}

/* Early in a lead-in the notes are over and done with, so the player is free to find the keys. */
void wb_performance_press(wb_playthrough *game, int lane, bool is_down, double clock) {
    int64_t time = wb_milliseconds(clock);
    bool is_too_early = time < wb_milliseconds(game->reached) - wb_press_windows[WB_BAD];
    if (wb_playthrough_is_leading_in(game) && is_too_early)
        return;
    apply(wb_performance_of(game), (wb_key_event){time, lane, is_down});
}

static wb_key_event next_autopilot_event(const wb_performance *performance, int lane) {
    const wb_lane_state *state = &performance->judge.states[lane];
    int64_t time = wb_lane_note_at(&performance->lanes, lane, state->next).time;
    if (state->is_holding) {
        time = wb_lane_note_at(&performance->lanes, lane, state->held).end;
    } else if (state->is_down) {
        /* A tap takes some time, so that the autopilot gets on even through a chart that cannot be played. */
        int64_t pressed_at = performance->changed_at[lane];
        time = WB_MAX(WB_MIN(time, pressed_at + AUTOPILOT_TAP_MILLISECONDS), pressed_at + 1);
    }
    return (wb_key_event){WB_MAX(time, performance->judge.time), lane, !state->is_down};
}

static void run_autopilot(wb_performance *performance, int64_t time) {
    for (;;) {
        wb_key_event first = next_autopilot_event(performance, 0);
        for (int lane = 1; lane < performance->lanes.count; lane++) {
            wb_key_event event = next_autopilot_event(performance, lane);
            if (event.time < first.time)
                first = event;
        }
        if (first.time > time)
            return;
        apply(performance, first);
    }
}

static void run_playback(wb_performance *performance, int64_t time) {
    const wb_key_events *events = &performance->playback.events;
    while (performance->played_events < events->count &&
           events->items[performance->played_events].time <= time) {
        apply(performance, events->items[performance->played_events]);
        performance->played_events++;
    }
}

/* Lets go of keys that came up during a pause, or that the autopilot had down. */
static void release_lifted_keys(wb_playthrough *game, const wb_controls *controls) {
    wb_performance *performance = wb_performance_of(game);
    for (int lane = 0; lane < performance->lanes.count; lane++)
        if (!controls->is_lane_down[lane])
            apply(performance, (wb_key_event){wb_milliseconds(game->reached), lane, false});
}

void wb_performance_advance(wb_playthrough *game, double clock, const wb_controls *controls) {
    wb_performance *performance = wb_performance_of(game);
    wb_playthrough_set_clock(game, clock);
    int64_t time = wb_milliseconds(clock);
    if (game->has_playback) {
        game->playback_ended = time >= performance->playback.end;
        time = WB_MIN(time, performance->playback.end);
        run_playback(performance, time);
    } else if (game->autopilot) {
        run_autopilot(performance, time);
    } else if (!wb_playthrough_is_leading_in(game)) {
        release_lifted_keys(game, controls);
    }
    wb_keys_advance(&performance->judge, time);

    bool is_live = wb_playthrough_is_live(game);
    for (int lane = 0; lane < performance->lanes.count; lane++)
        performance->is_lit[lane] =
            is_live ? controls->is_lane_down[lane] : performance->judge.states[lane].is_down;
}

static void add_mistakes_since(const wb_keys_judge *judge, size_t first_verdict, wb_mistakes *mistakes) {
    for (size_t number = first_verdict; number < judge->verdict_count; number++) {
        const wb_verdict *verdict = &judge->recent[number % WB_RECENT_VERDICTS];
        if (verdict->judgement != WB_MISS)
            continue;
        /* A note is called a miss only once its window has closed. */
        bool is_stray = verdict->kind == WB_VERDICT_STRAY;
        int64_t time =
            is_stray ? verdict->time : wb_lane_note_at(judge->lanes, verdict->lane, verdict->note).time;
        WB_PUSH(mistakes,
                (wb_mistake){(double)time / 1e3, is_stray ? WB_SLIGHT_MISTAKE : WB_SERIOUS_MISTAKE});
    }
}

/* In strides that are short enough for the judge's ring to hold their verdicts. */
static void judge_up_to(wb_keys_judge *judge, int64_t time, wb_mistakes *mistakes) {
    enum { STRIDE_MILLISECONDS = 250 };
    while (judge->time < time) {
        size_t first_verdict = judge->verdict_count;
        wb_keys_advance(judge, WB_MIN(WB_MAX(judge->time, judge->start) + STRIDE_MILLISECONDS, time));
        add_mistakes_since(judge, first_verdict, mistakes);
    }
}

/* The recording is judged again, because a verdict in play may be taken back by an event that comes late. */
void wb_performance_list_mistakes(const wb_playthrough *game, wb_mistakes *mistakes) {
    const wb_performance *performance = wb_performance_of(game);
    wb_keys_judge judge;
    wb_keys_start(&judge, &performance->lanes, performance->judge.start);
    WB_EACH (event, &performance->recording) {
        judge_up_to(&judge, event->time, mistakes);
        size_t first_verdict = judge.verdict_count;
        wb_keys_apply(&judge, *event);
        add_mistakes_since(&judge, first_verdict, mistakes);
    }
    judge_up_to(&judge, performance->judge.time, mistakes);
}

bool wb_performance_read_playback(wb_playthrough *game, json_t *json, wb_error *error) {
    wb_keys_replay *playback = &wb_performance_of(game)->playback;
    bool ok = wb_keys_replay_from_json(json, game->content->level, playback, error);
    game->playback_start = (double)playback->start / 1e3;
    return ok;
}

json_t *wb_performance_replay_json(const wb_playthrough *game) {
    const wb_performance *performance = wb_performance_of(game);
    return wb_keys_replay_to_json(game->content->level, &performance->judge, &performance->recording);
}

const wb_verdict *wb_recent_verdict(const wb_performance *performance, size_t back) {
    const wb_keys_judge *judge = &performance->judge;
    if (back >= judge->verdict_count || back >= WB_RECENT_VERDICTS)
        return NULL;
    return &judge->recent[(judge->verdict_count - 1 - back) % WB_RECENT_VERDICTS];
}

double wb_seconds_since(const wb_playthrough *game, int64_t time) {
    return (double)(wb_milliseconds(wb_playthrough_clock(game)) - time) / 1e3;
}
