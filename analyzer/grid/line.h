/* A steady grid: beat k falls at phase + k * period. */
#ifndef WB_ANALYZER_GRID_LINE_H
#define WB_ANALYZER_GRID_LINE_H

#include "analyzer/grid/pulse.h"

typedef struct {
    double phase, period;
} wb_line;

/* Weighted least squares of time against beat number, one point at a time. */
typedef struct {
    double weight, beat, time; /* the total and the means */
    double beat_spread, covariance;
} wb_line_fit;

void wb_line_fit_add(wb_line_fit *fit, double beat, double time, double weight);
/* Leaves `line` as it is if the points do not settle one. */
void wb_line_fit_solve(const wb_line_fit *fit, wb_line *line);

/* The nearest multiple of 1 / parts of a beat, and how many seconds late `time` is for it. */
double wb_line_nearest(wb_line line, double time, int parts, double *late);

/* How well a tracked beat agrees with the line, from 0 to 1. A tracker that slips onto the off-beats or
 * into a cross-rhythm is still hearing the same clock, and nearly agrees. */
double wb_line_agreement(wb_line line, double time);

/* Halves or doubles the line's tempo toward `period`, and takes the phase that the pulse likes best. */
void wb_line_settle(wb_line *line, const wb_pulse *pulse, double period, double start, double end);

/* Fits the line to the attacks between `start` and `end`. Unless `keep_tempo`, the period moves too, to
 * a round BPM where that fits as well as any. */
void wb_line_refine(wb_line *line, const wb_onset_list *onsets, double start, double end, bool keep_tempo);

/* Adds the line's beats from `start` up to `end`. */
void wb_line_marks(wb_line line, const wb_pulse *pulse, double start, double end, wb_marks *marks);

#endif
