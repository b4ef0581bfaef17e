#include "viewer/sound/equalizer.h"

#include <complex.h>

#include "base/numbers.h"

#define LOWEST_HZ 25.0
#define FILTER_Q 1.0 /* wide enough that neighbours overlap, so that the curve does not ripple */

/* The share of its error that a filter corrects in each round. Its neighbours correct the same error. */
#define FITTING_RATE 0.3
enum { FITTING_ROUNDS = 60 };

/* Far too small to hear. It keeps the filters' state clear of denormals, which are slow. */
#define DENORMAL_GUARD 1e-20

static double centre_hz(int filter) {
    return LOWEST_HZ * exp2(filter * 2 / 3.0);
}

/* From Robert Bristow-Johnson's formulae. */
static wb_peaking_filter design_filter(double hz, double decibels) {
    double gain = pow(10, decibels / 40);
    double angle = 2 * M_PI * hz / WB_SAMPLE_RATE;
    double alpha = sin(angle) / (2 * FILTER_Q);
    double a0 = 1 + alpha / gain;
    return (wb_peaking_filter){
        .b0 = (1 + alpha * gain) / a0,
        .b1 = -2 * cos(angle) / a0,
        .b2 = (1 - alpha * gain) / a0,
        .a1 = -2 * cos(angle) / a0,
        .a2 = (1 - alpha / gain) / a0,
    };
}

static double response_decibels(const wb_equalizer *equalizer, double hz) {
    double complex delay = cexp(-I * 2 * M_PI * hz / WB_SAMPLE_RATE);
    double complex response = 1;
    for (int i = 0; i < WB_EQ_FILTERS; i++) {
        const wb_peaking_filter *filter = &equalizer->filters[i];
        double complex numerator = filter->b0 + delay * (filter->b1 + delay * filter->b2);
        double complex denominator = 1 + delay * (filter->a1 + delay * filter->a2);
        response *= numerator / denominator;
    }
    return 20 * log10(cabs(response));
}

/* The filters overlap, so their gains are found by repeated correction: each in turn moves toward the gain
 * that would make the whole chain right at its own centre. */
void wb_equalizer_design(wb_equalizer *equalizer, const wb_eq *eq) {
    for (int i = 0; i < WB_EQ_FILTERS; i++)
        equalizer->filters[i] = design_filter(centre_hz(i), 0);
    if (eq->count == 0)
        return;

    double decibels[WB_EQ_FILTERS] = {0};
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        for (int i = 0; i < WB_EQ_FILTERS; i++) {
            double hz = centre_hz(i);
            double error = wb_eq_decibels(eq, hz) - response_decibels(equalizer, hz);
            decibels[i] += FITTING_RATE * error;
            equalizer->filters[i] = design_filter(hz, decibels[i]);
        }
    }
}

static double run_filter(wb_peaking_filter *filter, size_t channel, double input) {
    double *state = filter->state[channel];
    double output = filter->b0 * input + state[0];
    state[0] = filter->b1 * input - filter->a1 * output + state[1];
    state[1] = filter->b2 * input - filter->a2 * output;
    return output;
}

void wb_equalize(wb_equalizer *equalizer, float *frames, size_t count) {
    for (size_t i = 0; i < WB_STEREO_CHANNELS * count; i++) {
        size_t channel = i % WB_STEREO_CHANNELS;
        double sample = frames[i] + DENORMAL_GUARD;
        for (int filter = 0; filter < WB_EQ_FILTERS; filter++)
            sample = run_filter(&equalizer->filters[filter], channel, sample);
        frames[i] = (float)sample;
    }
}
