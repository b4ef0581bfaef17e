/* A Viterbi search whose state is a beat's meter and its place in the bar. Each beat follows on from the
 * place before it, or pays to break the bar. Scores and costs are natural logarithms of chances. */
#include "analyzer/grid/bars.h"

#include <assert.h>

#include "base/numbers.h"

/* The model hears six seconds each way, so its mistakes come in runs. A broken bar must be borne out by
 * the bars that follow for longer than that. */
#define BROKEN_BAR_COST 24.0
/* Where a stretch starts, the count is likely to start afresh too. */
#define NEW_STRETCH_COST 3.0
/* For each beat in three: most music is in four. */
#define TRIPLE_COST 0.04
/* No one beat is trusted more than this. */
#define SUREST_CHANCE 0.95
/* Added to the activations, so that without evidence one beat in four is a downbeat. */
#define PRIOR_DOWNBEAT 0.02
#define PRIOR_BEAT 0.08

enum { TRIPLE_METER = 3, COMMON_METER = 4, MOST_STATES = WB_LONGEST_METER };

typedef struct {
    int meter;
    int place; /* 0 is the downbeat */
} bar_state;

typedef struct {
    int given_meter;               /* or 0 */
    bar_state states[MOST_STATES]; /* each meter's places, in order */
    size_t state_count;
    double scores[MOST_STATES];
    size_t best_state;
} bar_search;

static void add_meter(bar_search *search, int meter) {
    assert(search->state_count + (size_t)meter <= MOST_STATES);
    for (int place = 0; place < meter; place++) {
        search->states[search->state_count] = (bar_state){meter, place};
        search->state_count++;
    }
}

static double downbeat_chance(const wb_pulse *pulse, double time) {
    wb_pulse_frame near = wb_pulse_near(pulse, time);
    double chance = (near.downbeat + PRIOR_DOWNBEAT) / (near.beat + PRIOR_BEAT);
    return wb_clamp(chance, 1 - SUREST_CHANCE, SUREST_CHANCE);
}

static double break_cost(const bar_search *search, const wb_mark *mark) {
    if (mark->starts_stretch)
        return NEW_STRETCH_COST;
    return search->given_meter ? INFINITY : BROKEN_BAR_COST;
}

/* Moves the search on by one mark, and notes for each state the one that it came from. */
static void advance(bar_search *search, const wb_pulse *pulse, const wb_mark *mark, uint8_t *came_from) {
    double chance = downbeat_chance(pulse, mark->time);
    double score_after_break = search->scores[search->best_state] - break_cost(search, mark);
    double next_scores[MOST_STATES] = {0};
    for (size_t i = 0; i < search->state_count; i++) {
        bar_state state = search->states[i];
        bool is_downbeat = state.place == 0;
        size_t previous = is_downbeat ? i + (size_t)state.meter - 1 : i - 1;
        double score = search->scores[previous];
        /* A broken bar is followed by a downbeat, but a stretch may start anywhere in a bar. */
        bool may_break = is_downbeat || mark->starts_stretch;
        if (may_break && score_after_break > score) {
            previous = search->best_state;
            score = score_after_break;
        }
        score += log(is_downbeat ? chance : 1 - chance);
        if (state.meter == TRIPLE_METER)
            score -= TRIPLE_COST;
        came_from[i] = (uint8_t)previous;
        next_scores[i] = score;
    }
    search->best_state = 0;
    for (size_t i = 0; i < search->state_count; i++) {
        search->scores[i] = next_scores[i];
        if (next_scores[i] > next_scores[search->best_state])
            search->best_state = i;
    }
}

int wb_find_downbeats(const wb_pulse *pulse, const wb_marks *marks, int meter, bool *is_downbeat) {
    bar_search search = {.given_meter = meter};
    if (meter) {
        add_meter(&search, meter);
    } else {
        add_meter(&search, TRIPLE_METER);
        add_meter(&search, COMMON_METER);
    }
    uint8_t *came_from = WB_NEW(uint8_t, marks->count * search.state_count);
    for (size_t i = 0; i < marks->count; i++)
        advance(&search, pulse, &marks->items[i], came_from + i * search.state_count);

    size_t triple_beats = 0;
    size_t state = search.best_state;
    for (size_t left = marks->count; left > 0; left--) {
        size_t i = left - 1;
        is_downbeat[i] = search.states[state].place == 0;
        if (search.states[state].meter == TRIPLE_METER)
            triple_beats++;
        state = came_from[i * search.state_count + state];
    }
    wb_free(came_from);
    if (meter)
        return meter;
    return 2 * triple_beats > marks->count ? TRIPLE_METER : COMMON_METER;
}
