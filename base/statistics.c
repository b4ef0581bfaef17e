#include "base/statistics.h"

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

double wb_quantile(double *values, size_t count, double share) {
    wb_sort(values, count, sizeof *values, wb_compare_doubles);
    return wb_sample_at(values, count, share * ((double)count - 1));
}

size_t wb_count_between(const wb_doubles *values, double low, double high) {
    size_t below_high = wb_count_below(values->items, values->count, sizeof(double), high);
    size_t below_low = wb_count_below(values->items, values->count, sizeof(double), low);
    return below_high - below_low;
}
