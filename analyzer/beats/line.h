/* A steady grid is a straight line of time against beat number: beat k falls at phase + k * period. */
#ifndef WB_ANALYZER_BEATS_LINE_H
#define WB_ANALYZER_BEATS_LINE_H

#include "analyzer/beats/pulse.h"

/* In seconds. */
typedef struct {
    double phase;
    double period;
} wb_line;

/* Weighted least squares of time against beat number, one point at a time. Zeroed, it has no points. */
typedef struct {
    double total_weight;
    double mean_beat;
    double mean_time;
    double beat_variance; /* these two are sums, not yet divided by the weight */
    double covariance;
} wb_line_fit;

/* Where a time lies on a line. */
typedef struct {
    double beat; /* may be fractional */
    double seconds_late;
} wb_line_place;

void wb_line_fit_add(wb_line_fit *fit, double beat, double time, double weight);
/* Leaves `line` as it is if the points do not settle one. */
void wb_line_fit_solve(const wb_line_fit *fit, wb_line *line);

/* The nearest multiple of 1 / parts of a beat. */
wb_line_place wb_line_nearest(wb_line line, double time, int parts);

/* How well a tracked beat agrees with the line, from 0 to 1. `period` is that of the tracked beats around it.
 */
double wb_line_agreement(wb_line line, double time, double period);

/* Halves or doubles the line's period if that brings it to `period`. Then chooses between its beats and its
 * off-beats, by the pulse from `start` to `end`. */
void wb_line_choose_beats(wb_line *line, const wb_pulse *pulse, double period, double start, double end);

/* Fits the line to the onsets between `start` and `end`, with a round BPM where that fits as well as any. */
void wb_line_refine(wb_line *line, const wb_onset_list *onsets, double start, double end);
/* The same, keeping the period. */
void wb_line_refine_phase(wb_line *line, const wb_onset_list *onsets, double start, double end);

/* Adds the line's beats from `start` up to `end`. */
void wb_line_marks(wb_line line, const wb_pulse *pulse, double start, double end, wb_marks *marks);

#endif
