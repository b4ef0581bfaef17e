#include "base/statistics.h"

#include <assert.h>

#include "base/memory.h"
#include "base/numbers.h"

int wb_compare_doubles(const void *a, const void *b) {
    return WB_COMPARE(*(const double *)a, *(const double *)b);
}

void wb_sort_apart(wb_doubles *values, double gap) {
    size_t kept = 0;
    WB_SORT(values, wb_compare_doubles);
    WB_EACH (value, values) {
        if (kept && *value - values->items[kept - 1] <= gap)
            continue;
        values->items[kept] = *value;
        kept++;
    }
    values->count = kept;
}

static void swap(double *a, double *b) {
    double kept = *a;
    *a = *b;
    *b = kept;
}

/* Moves the values that are under the pivot, or else those that are not over it, to the front. Returns how
 * many there are. It has no branch on the values, which a processor could not predict. */
static size_t partition(double *values, size_t count, double pivot, bool takes_equals) {
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_taken = takes_equals ? !(values[i] > pivot) : values[i] < pivot;
        swap(&values[i], &values[taken]);
        taken += is_taken;
    }
    return taken;
}

/* Quickselect: puts at `rank` the value that a sort would, with none greater before it and none less after.
 * What is left after many unlucky pivots is sorted, so no input takes quadratic time. */
static void select_rank(double *values, size_t count, size_t rank) {
    enum { MOST_ROUNDS = 64 };
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double pivot = values[count / 2];
        size_t under = partition(values, count, pivot, false);
        if (rank < under) {
            count = under;
            continue;
        }
        size_t settled = under + partition(values + under, count - under, pivot, true);
        if (rank < settled)
            return;
        values += settled;
        count -= settled;
        rank -= settled;
    }
    wb_sort(values, count, sizeof *values, wb_compare_doubles);
}

double wb_quantile(double *values, size_t count, double share) {
    assert(share >= 0 && share <= 1);
    if (!count)
        return 0;
    double place = share * ((double)count - 1);
    size_t rank = (size_t)place;
    select_rank(values, count, rank);
    if (rank + 1 < count)
        select_rank(values + rank + 1, count - rank - 1, 0);
    return wb_sample_at(values, count, place);
}

size_t wb_count_between(const wb_doubles *values, double low, double high) {
    size_t below_high = wb_count_below(values->items, values->count, sizeof(double), high);
    size_t below_low = wb_count_below(values->items, values->count, sizeof(double), low);
    return below_high - below_low;
}
