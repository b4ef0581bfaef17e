#include "viewer/sound/equalizer.h"

#include <complex.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"

#define LOWEST_HZ 25.0
#define QUALITY 1.0

enum { FITTING_ROUNDS = 60 };

static double centre(int filter) {
    return LOWEST_HZ * exp2(filter * 2 / 3.0);
}

/* From Robert Bristow-Johnson's formulae. */
static struct wb_biquad peaking(double hz, double decibels) {
    double gain = pow(10, decibels / 40), angle = 2 * M_PI * hz / WB_SAMPLE_RATE,
           width = sin(angle) / (2 * QUALITY), scale = 1 + width / gain;
    return (struct wb_biquad){
        .b = {(1 + width * gain) / scale, -2 * cos(angle) / scale, (1 - width * gain) / scale},
        .a = {1, -2 * cos(angle) / scale, (1 - width / gain) / scale}};
}

static double response(const wb_equalizer *equalizer, double hz) {
    double complex z = cexp(-I * 2 * M_PI * hz / WB_SAMPLE_RATE), total = 1;
    for (const struct wb_biquad *f = equalizer->filters; f < equalizer->filters + WB_EQ_FILTERS; f++)
        total *= (f->b[0] + z * (f->b[1] + z * f->b[2])) / (1 + z * (f->a[1] + z * f->a[2]));
    return 20 * log10(cabs(total));
}

/* The filters overlap, so their gains are found by repeated correction. */
void wb_equalizer_design(wb_equalizer *equalizer, const wb_eq *eq) {
    double gains[WB_EQ_FILTERS] = {0};
    for (int i = 0; i < WB_EQ_FILTERS; i++)
        equalizer->filters[i] = peaking(centre(i), 0);
    for (int round = 0; eq->count && round < FITTING_ROUNDS; round++)
        for (int i = 0; i < WB_EQ_FILTERS; i++) {
            gains[i] += 0.3 * (wb_eq_decibels(eq, centre(i)) - response(equalizer, centre(i)));
            equalizer->filters[i] = peaking(centre(i), gains[i]);
        }
}

void wb_equalize(wb_equalizer *equalizer, float *frames, size_t count) {
    for (size_t i = 0; i < 2 * count; i++) {
        double value = frames[i] + 1e-20; /* keeps the state clear of denormals */
        for (struct wb_biquad *f = equalizer->filters; f < equalizer->filters + WB_EQ_FILTERS; f++) {
            double *state = f->state[i % 2], result = f->b[0] * value + state[0];
            state[0] = f->b[1] * value - f->a[1] * result + state[1];
            state[1] = f->b[2] * value - f->a[2] * result;
            value = result;
        }
        frames[i] = (float)value;
    }
}
