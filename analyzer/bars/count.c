/* A Viterbi search. Each step follows on from the place before it, or pays to break the count. */
#include "analyzer/bars/count.h"

#include <assert.h>

#include "base/numbers.h"

enum {
    MOST_STATES = UINT8_MAX, /* the way back is one byte */
    FOUR_BEATS = 8,
    SIX_BEATS = 12,
};

typedef struct {
    wb_count states[MOST_STATES]; /* each length's places, in order */
    size_t state_count;
    double scores[MOST_STATES];
    size_t best_state;
} count_search;

static wb_step_role role_of(wb_count count) {
    if (count.place == 0)
        return WB_STEP_DOWNBEAT;
    if (count.place == count.length - 1)
        return WB_STEP_LAST_STEP;
    if (count.place % 2)
        return WB_STEP_OFF_BEAT;
    bool has_halves = count.length == FOUR_BEATS || count.length == SIX_BEATS;
    if (has_halves && 2 * count.place == count.length)
        return WB_STEP_HALF_BAR;
    return count.place == count.length - 2 ? WB_STEP_LAST_BEAT : WB_STEP_OTHER_BEAT;
}

double wb_count_score(const wb_step_evidence *step, wb_count count) {
    double score = step->roles[role_of(count)] + step->lengths[count.length];
    if (count.length % 2)
        return score;
    return count.place % 2 ? score - step->beat : score + step->beat;
}

static double cost_of_new_bar(const wb_step_evidence *step, wb_count before, int length) {
    bool keeps_meter = before.length == length;
    /* Or else one bar of seven steps would be a cheap way to slip. */
    if (before.length % 2 != length % 2)
        return before.place == before.length - 1 ? step->slip_cost + step->new_meter_cost : INFINITY;
    if (before.place == before.length - 1)
        return keeps_meter ? 0 : step->new_meter_cost;
    if (before.place % 2)
        return keeps_meter ? step->short_bar_cost : step->both_cost;
    return keeps_meter ? step->slip_cost : INFINITY;
}

double wb_count_cost(const wb_step_evidence *step, wb_count before, wb_count count) {
    if (wb_same_count(wb_count_on(before, 1), count))
        return 0;
    if (count.place > 0)
        return step->new_count_cost;
    return fmin(cost_of_new_bar(step, before, count.length), step->new_count_cost);
}

static void list_states(const wb_count_problem *problem, count_search *search) {
    for (int length = 1; length <= WB_LONGEST_BAR; length++) {
        for (int place = 0; problem->has_length[length] && place < length; place++) {
            assert(search->state_count < MOST_STATES);
            search->states[search->state_count] = (wb_count){length, place};
            search->state_count++;
        }
    }
    assert(search->state_count > 0);
}

/* The best score with which a state can be reached, and the state that it is reached from. */
static double best_arrival(const count_search *search, const wb_step_evidence *step, size_t state,
                           size_t *previous) {
    wb_count count = search->states[state];
    *previous = count.place > 0 ? state - 1 : state + (size_t)count.length - 1;
    double best = search->scores[*previous];
    /* Only a downbeat has other ways in than a new count, and that comes best from the best state. */
    size_t first = count.place > 0 ? search->best_state : 0;
    size_t end = count.place > 0 ? first + 1 : search->state_count;
    for (size_t from = first; from < end; from++) {
        if (search->scores[from] <= best)
            continue;
        double score = search->scores[from] - wb_count_cost(step, search->states[from], count);
        if (score > best) {
            best = score;
            *previous = from;
        }
    }
    return best;
}

/* Moves the search on by one step, and notes for each state the one that it came from. */
static void advance(count_search *search, const wb_step_evidence *step, uint8_t *came_from) {
    double scores[MOST_STATES];
    size_t best_state = 0;
    for (size_t state = 0; state < search->state_count; state++) {
        size_t previous;
        scores[state] =
            best_arrival(search, step, state, &previous) + wb_count_score(step, search->states[state]);
        came_from[state] = (uint8_t)previous;
        if (scores[state] > scores[best_state])
            best_state = state;
    }
    memcpy(search->scores, scores, search->state_count * sizeof *scores);
    search->best_state = best_state;
}

void wb_find_count(const wb_count_problem *problem, wb_count *counts) {
    assert(problem->step_count > 0);
    count_search search = {0};
    list_states(problem, &search);
    uint8_t *came_from = WB_NEW(uint8_t, problem->step_count * search.state_count);
    for (size_t i = 0; i < problem->step_count; i++)
        advance(&search, &problem->steps[i], came_from + i * search.state_count);
    size_t state = search.best_state;
    for (size_t left = problem->step_count; left > 0; left--) {
        size_t i = left - 1;
        counts[i] = search.states[state];
        state = came_from[i * search.state_count + state];
    }
    wb_free(came_from);
}
