#include "base/statistics.h"

#include "base/memory.h"
#include "base/numbers.h"

int wb_compare_doubles(const void *a, const void *b) {
    return WB_COMPARE(*(const double *)a, *(const double *)b);
}

double wb_quantile(double *values, size_t count, double share) {
    wb_sort(values, count, sizeof *values, wb_compare_doubles);
    return wb_sample_at(values, count, share * ((double)count - 1));
}
