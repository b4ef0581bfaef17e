/* Order statistics. */
#ifndef WB_BASE_STATISTICS_H
#define WB_BASE_STATISTICS_H

#include "base/memory.h"

int wb_compare_doubles(const void *a, const void *b);

/* Sorts the values, and drops each that is within `gap` of the last one kept. */
void wb_sort_apart(wb_doubles *values, double gap);

/* How many of the sorted values are from `low` up to but not including `high`. */
size_t wb_count_between(const wb_doubles *values, double low, double high);

/* The value that `share` of the values lie under, or 0 if there are none. Reorders them. */
double wb_quantile(double *values, size_t count, double share);

#endif
