#include "analyzer/signal/fft.h"

#include <fftw3.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "analyzer/signal/vector.h"

struct wb_fft {
    size_t size;
    float *window, *input, *output, *power;
    fftwf_plan plan;
};

/* Only the execution of a plan is thread-safe. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

wb_fft *wb_fft_create(size_t size) {
    wb_fft *fft = calloc(1, sizeof *fft);
    if (!fft)
        return NULL;
    fft->size = size;
    pthread_mutex_lock(&planner);
    fft->window = fftwf_alloc_real(size);
    fft->input = fftwf_alloc_real(size);
    fft->output = fftwf_alloc_real(size + 2);
    fft->power = fftwf_alloc_real(size / 2 + 1);
    /* A measured plan may differ from run to run, and its bits with it. */
    if (fft->window && fft->input && fft->output && fft->power)
        fft->plan = fftwf_plan_dft_r2c_1d((int)size, fft->input, (fftwf_complex *)fft->output,
                                          FFTW_ESTIMATE | FFTW_DESTROY_INPUT);
    pthread_mutex_unlock(&planner);
    if (!fft->plan) {
        wb_fft_destroy(fft);
        return NULL;
    }
    for (size_t i = 0; i < size; i++)
        fft->window[i] = (float)((1 - cos(2 * M_PI * (double)i / (double)size)) * 2 / (double)size);
    return fft;
}

void wb_fft_destroy(wb_fft *fft) {
    if (!fft)
        return;
    pthread_mutex_lock(&planner);
    if (fft->plan)
        fftwf_destroy_plan(fft->plan);
    fftwf_free(fft->window);
    fftwf_free(fft->input);
    fftwf_free(fft->output);
    fftwf_free(fft->power);
    pthread_mutex_unlock(&planner);
    free(fft);
}

WB_VECTORISED static void apply_window(const float *restrict samples, const float *restrict window,
                                       size_t count, float *restrict windowed) {
    for (size_t i = 0; i < count; i++)
        windowed[i] = samples[i] * window[i];
}

WB_VECTORISED static void square(const float *restrict pairs, size_t count, float *restrict power) {
    for (size_t i = 0; i < count; i++)
        power[i] = pairs[2 * i] * pairs[2 * i] + pairs[2 * i + 1] * pairs[2 * i + 1];
}

const float *wb_fft_power(wb_fft *fft, const float *centre) {
    apply_window(centre - fft->size / 2, fft->window, fft->size, fft->input);
    fftwf_execute(fft->plan);
    square(fft->output, fft->size / 2 + 1, fft->power);
    return fft->power;
}
