/* Finds the likeliest count of some steps: for each, the length of its bar and its place there. Lengths and
 * places are in steps, so a bar of four beats has length 8, and its beats are at the even places. Scores and
 * costs are natural logarithms of odds. analyzer/training/counting.py trains on the same states. */
#ifndef WB_ANALYZER_BARS_COUNT_H
#define WB_ANALYZER_BARS_COUNT_H

#include "analyzer/analysis.h"

enum { WB_LONGEST_BAR = 2 * WB_LONGEST_METER };

/* What a step is to its bar. These are the counter's first outputs. */
typedef enum {
    WB_STEP_DOWNBEAT,
    WB_STEP_HALF_BAR,
    WB_STEP_OTHER_BEAT,
    WB_STEP_LAST_BEAT,
    WB_STEP_OFF_BEAT,
    WB_STEP_LAST_STEP,
    WB_STEP_ROLES
} wb_step_role;

typedef struct {
    double time;
    double roles[WB_STEP_ROLES];
    double lengths[WB_LONGEST_BAR + 1];
    double beat; /* added for an even place and taken for an odd one, in bars of whole beats */
    /* The costs of starting a bar on this step when the count did not lead there. They may be infinite. */
    double short_bar_cost; /* the bar before ends early, after a whole beat */
    double new_meter_cost; /* it was of another length */
    double both_cost;      /* it ends early and was of another length */
    double slip_cost;      /* it ends in the middle of a beat */
    double new_count_cost; /* of taking up the count anywhere in any bar */
} wb_step_evidence;

typedef struct {
    int length;
    int place; /* 0 is the downbeat */
} wb_count;

typedef struct {
    wb_step_evidence *steps;
    size_t step_count;
    bool has_length[WB_LONGEST_BAR + 1]; /* whether bars may have it */
} wb_count_problem;

double wb_count_score(const wb_step_evidence *step, wb_count count);

/* The cost of `count` on this step, when the step before had `before`. */
double wb_count_cost(const wb_step_evidence *step, wb_count before, wb_count count);

static inline wb_count wb_count_on(wb_count count, size_t steps) {
    count.place = (int)(((size_t)count.place + steps) % (size_t)count.length);
    return count;
}

static inline bool wb_same_count(wb_count a, wb_count b) {
    return a.length == b.length && a.place == b.place;
}

/* Writes a count for each step. There must be a step and a length. */
void wb_find_count(const wb_count_problem *problem, wb_count *counts);

#endif
