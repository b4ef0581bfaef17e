/* How sure a count is: for each passage, the other count that comes nearest to beating it. */
#ifndef WB_ANALYZER_BARS_RIVALS_H
#define WB_ANALYZER_BARS_RIVALS_H

#include "analyzer/bars/count.h"

typedef struct {
    size_t first, end; /* the passage's steps */
    wb_count count;    /* the rival's, at the first of them. It has no breaks. */
    double chance;     /* that the count that was found is right there */
} wb_rival;

typedef WB_LIST(wb_rival) wb_rivals;

/* Adds passages in order, and none overlap. `laps` is how often the steps hold the same music. */
void wb_find_rivals(const wb_count_problem *problem, const wb_count *counts, int laps, wb_rivals *rivals);

#endif
