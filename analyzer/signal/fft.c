#include "analyzer/signal/fft.h"

#include <assert.h>
#include <math.h>

#include "analyzer/signal/vector.h"
#include "base/memory.h"

enum { ALIGNMENT_FLOATS = WB_FFT_ALIGNMENT / sizeof(float) };

struct wb_fft {
    size_t size;
    wb_host_fft_plan *plan;
    float *block; /* holds the four buffers below */
    float *window;
    float *input;
    float *power;
    float *output;
};

static float *next_aligned(float *address) {
    size_t bytes_over = (uintptr_t)address % WB_FFT_ALIGNMENT;
    size_t bytes_short = (WB_FFT_ALIGNMENT - bytes_over) % WB_FFT_ALIGNMENT;
    return address + bytes_short / sizeof(float);
}

wb_fft *wb_fft_create(size_t size) {
    assert(size >= ALIGNMENT_FLOATS && (size & (size - 1)) == 0);
    wb_fft *fft = WB_NEW(wb_fft, 1);
    fft->size = size;

    /* Each buffer has room for the longest, which is the output's size + 2 values, and stays aligned. */
    size_t stride = size + ALIGNMENT_FLOATS;
    fft->block = WB_NEW(float, 4 * stride + ALIGNMENT_FLOATS);
    fft->window = next_aligned(fft->block);
    fft->input = fft->window + stride;
    fft->power = fft->input + stride;
    fft->output = fft->power + stride;

    for (size_t i = 0; i < size; i++)
        fft->window[i] = (float)((1 - cos(2 * M_PI * (double)i / (double)size)) * 2 / (double)size);
    fft->plan = wb_must(wb_host_fft_create(size, fft->input, fft->output));
    return fft;
}

void wb_fft_destroy(wb_fft *fft) {
    wb_host_fft_destroy(fft->plan);
    wb_free(fft->block);
    wb_free(fft);
}

WB_VECTORISED static void apply_window(const float *restrict samples, const float *restrict window,
                                       size_t count, float *restrict windowed) {
    for (size_t i = 0; i < count; i++)
        windowed[i] = samples[i] * window[i];
}

WB_VECTORISED static void square_magnitudes(const float *restrict pairs, size_t count,
                                            float *restrict power) {
    for (size_t i = 0; i < count; i++)
        power[i] = pairs[2 * i] * pairs[2 * i] + pairs[2 * i + 1] * pairs[2 * i + 1];
}

const float *wb_fft_power(wb_fft *fft, const float *centre) {
    apply_window(centre - fft->size / 2, fft->window, fft->size, fft->input);
    wb_host_fft_run(fft->plan);
    square_magnitudes(fft->output, fft->size / 2 + 1, fft->power);
    return fft->power;
}
