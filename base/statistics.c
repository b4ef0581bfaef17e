#include "base/statistics.h"

#include "base/memory.h"
#include "base/numbers.h"

int wb_compare_doubles(const void *a, const void *b) {
    return WB_COMPARE(*(const double *)a, *(const double *)b);
}

void wb_sort_apart(wb_doubles *values, double gap) {
    size_t kept = 0;
    WB_SORT(values, wb_compare_doubles);
    WB_EACH (value, values)
        if (!kept || *value - values->items[kept - 1] > gap)
            values->items[kept++] = *value;
    values->count = kept;
}

double wb_quantile(double *values, size_t count, double share) {
    wb_sort(values, count, sizeof *values, wb_compare_doubles);
    return wb_sample_at(values, count, share * ((double)count - 1));
}
