/* Turns runs of tracked marks into stretches. */
#ifndef WB_ANALYZER_BEATS_RUNS_H
#define WB_ANALYZER_BEATS_RUNS_H

#include "analyzer/beats/line.h"

/* Marks that one line explains, or that none does. */
typedef struct {
    size_t first, end;
    bool is_tracked;
    wb_line line; /* unless it is tracked */
} wb_run;

typedef WB_LIST(wb_run) wb_runs;

/* The runs must cover the marks. Makes their lines exact, and replaces their marks with the lines' beats. */
void wb_lay_runs(const wb_pulse *pulse, const wb_runs *runs, wb_marks *marks);

#endif
