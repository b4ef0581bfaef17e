/* A dynamic programme that keeps each part's sound even, prefers multiples of four bars, and is drawn to
 * where a returning passage starts or ends. */
#include "analyzer/form/cuts.h"

#include <assert.h>

#include "base/numbers.h"

/* Costs are in units of the form's spread. */
#define ODD_LENGTH_COST \
    2.0                  /* of a part that is no multiple of four bars, unless it starts or ends the track */
#define SHORT_COST 4.0   /* for each bar that a part falls short of four */
#define RETURN_BONUS 4.5 /* less than a section costs, so a return alone starts only a phrase */

enum {
    /* A shorter repeat, or one from nearer, is a loop within a section and not a passage that returns. */
    SHORTEST_RETURN_BARS = 6,
    SHORTEST_RETURN_LAG = 2 * WB_SHORTEST_PHRASE_BARS,
    SOUND_SIZE = WB_PROFILE_SOUND_SIZE,
};

/* Running sums over some bars' sounds. */
typedef struct {
    double sums[SOUND_SIZE];
    double sum_of_squares;
    size_t bars;
} sound_sums;

/* The end of the run of bars from `first` that repeat consecutive earlier bars. */
static size_t end_of_repeat(const wb_form *form, size_t first) {
    const wb_bar *bars = form->bars;
    size_t end = first + 1;
    if (!bars[first].repeats)
        return end;
    while (end < form->profiles.count && bars[end].repeats == bars[end - 1].repeats + 1)
        end++;
    return end;
}

/* A bonus for each bar line on which a long return, or the passage that it returns to, starts or ends. The
 * caller frees it. */
static double *reward_returns(const wb_form *form) {
    double *bonuses = WB_NEW(double, form->profiles.count + 1);
    size_t first = 0;
    while (first < form->profiles.count) {
        size_t end = end_of_repeat(form, first);
        size_t lag = first + 1 - (size_t)form->bars[first].repeats;
        if (end - first >= SHORTEST_RETURN_BARS && lag >= SHORTEST_RETURN_LAG) {
            assert(lag <= first);
            bonuses[first] = RETURN_BONUS;
            bonuses[end] = RETURN_BONUS;
            bonuses[first - lag] = RETURN_BONUS;
            bonuses[end - lag] = RETURN_BONUS;
        }
        first = end;
    }
    return bonuses;
}

/* Adds a bar, and returns the total variance of all the bars about their mean sound. */
static double add_bar_and_measure_variance(sound_sums *sums, const wb_bar_profile *profile) {
    double squared_sums = 0;
    for (size_t i = 0; i < SOUND_SIZE; i++) {
        double value = profile->sound[i];
        sums->sums[i] += value;
        sums->sum_of_squares += value * value;
        squared_sums += sums->sums[i] * sums->sums[i];
    }
    sums->bars++;
    return (sums->sum_of_squares - squared_sums / (double)sums->bars) / SOUND_SIZE;
}

static double cost_of_length(const wb_form *form, size_t start, size_t end) {
    size_t length = end - start;
    bool at_an_edge = start == 0 || end == form->profiles.count;
    double cost = length % WB_SHORTEST_PHRASE_BARS != 0 && !at_an_edge ? ODD_LENGTH_COST : 0;
    if (length < WB_SHORTEST_PHRASE_BARS)
        cost += SHORT_COST * (double)(WB_SHORTEST_PHRASE_BARS - length);
    return cost;
}

/* For each bar line, the first bar of the part that ends there in the cheapest cut of all that comes before.
 * The caller frees it. */
static size_t *find_best_starts(const wb_form *form, const wb_cut_plan *plan) {
    size_t *starts = WB_NEW(size_t, plan->end_bar + 1);
    double *costs = WB_NEW(double, plan->end_bar + 1);
    double *bonuses = reward_returns(form);
    for (size_t end = plan->first_bar + 1; end <= plan->end_bar; end++) {
        sound_sums sums = {0};
        costs[end] = INFINITY;
        for (size_t length = 1; length <= WB_MIN(end - plan->first_bar, plan->longest_bars); length++) {
            size_t start = end - length;
            double variance = add_bar_and_measure_variance(&sums, &form->profiles.items[start]);
            double cost = costs[start] + variance / form->spread + plan->part_cost - bonuses[end];
            cost += cost_of_length(form, start, end);
            if (cost < costs[end]) {
                costs[end] = cost;
                starts[end] = start;
            }
        }
    }
    wb_free(costs);
    wb_free(bonuses);
    return starts;
}

void wb_cut_into_parts(const wb_form *form, const wb_cut_plan *plan, wb_form_parts *parts) {
    size_t *starts = find_best_starts(form, plan);
    size_t count = parts->count;
    for (size_t end = plan->end_bar; end > plan->first_bar; end = starts[end])
        count++;
    WB_RESERVE(parts, count);
    parts->count = count;
    for (size_t end = plan->end_bar; end > plan->first_bar; end = starts[end]) {
        count--;
        parts->items[count] = (wb_form_part){.first_bar = starts[end], .end_bar = end};
    }
    wb_free(starts);
}
