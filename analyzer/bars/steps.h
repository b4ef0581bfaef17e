/* This folder counts beats into bars. It works on steps, which are half beats, so that it can also tell the
 * beats from the off-beats.
 *
 * This file describes each step to the counter network. Training calls the same function. */
#ifndef WB_ANALYZER_BARS_STEPS_H
#define WB_ANALYZER_BARS_STEPS_H

#include "analyzer/model/network.h"
#include "analyzer/spectrum.h"

/* In seconds. Steps need not join, since training cuts beats out and loops go round. */
typedef struct {
    double start, end;
} wb_step;

/* Writes WB_COUNTER_INPUTS values for each step. `ceiling` is the spectrum's, from wb_spectrum_ceiling. */
void wb_describe_steps(const wb_spectrum *spectrum, int ceiling, const wb_step *steps, size_t count,
                       int threads, float *descriptions);

#endif
