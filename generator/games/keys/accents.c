#include "generator/games/keys/accents.h"

static int compare_ranks(const void *a, const void *b) {
    const wb_ranked_step *first = a;
    const wb_ranked_step *second = b;
    if (first->worth != second->worth)
        return WB_COMPARE(second->worth, first->worth);
    return WB_COMPARE(first->index, second->index);
}

void wb_sort_ranking(wb_step_ranking *ranking) {
    WB_SORT(ranking, compare_ranks);
}

/* It is read at the step, so that a region inside the phrase has its say, and at the intensity of the
 * phrase's original, so that a repeat comes out alike. */
double wb_step_setting(const wb_accenter *self, int setting, const wb_step *step) {
    wb_curve_input input = wb_curve_input_for_phrase(self->active->scope, self->phrase);
    input.time = step->moment->time;
    return wb_setting_at(self->active->plan, self->active->rule, setting, input);
}

bool wb_is_within_share(const wb_accenter *self, double share, size_t count_before) {
    return (double)count_before + 0.5 <= share * (double)self->steps->count;
}
