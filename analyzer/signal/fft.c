/* A frame's even and odd samples are the real and imaginary parts of one complex transform of half its size.
 * The two are told apart in the same pass that squares them, which takes half the time of a library's real
 * transform. */
#include "analyzer/signal/fft.h"

#include <assert.h>
#include <math.h>

#include "analyzer/signal/vector.h"
#include "base/memory.h"

enum { ALIGNMENT_FLOATS = WB_FFT_ALIGNMENT / sizeof(float), BUFFERS = 6 };

_Static_assert(WB_VECTOR_LANES == 8, "the shuffles below name eight lanes");

struct wb_fft {
    size_t size;
    wb_host_fft_plan *plan;
    float *block;   /* holds the buffers below */
    float *cosines; /* of the angle by which each bin turns the odd samples */
    float *sines;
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
    assert(size >= 4 * WB_VECTOR_LANES && (size & (size - 1)) == 0);
    wb_fft *fft = WB_NEW(wb_fft, 1);
    fft->size = size;

    /* Each buffer has room for the longest, which is the output's size + 2 values, and stays aligned. */
    size_t stride = size + ALIGNMENT_FLOATS;
    fft->block = WB_NEW(float, BUFFERS *stride + ALIGNMENT_FLOATS);
    fft->window = next_aligned(fft->block);
    fft->input = fft->window + stride;
    fft->power = fft->input + stride;
    fft->output = fft->power + stride;
    fft->cosines = fft->output + stride;
    fft->sines = fft->cosines + stride;

    /* The window also holds the half by which the sums in square_bins must be scaled. */
    for (size_t i = 0; i < size; i++) {
        double angle = 2 * M_PI * (double)i / (double)size;
        fft->window[i] = (float)((1 - cos(angle)) / (double)size);
        fft->cosines[i] = (float)cos(angle);
        fft->sines[i] = (float)sin(angle);
    }
    fft->plan = wb_must(wb_host_fft_create(size / 2, fft->input, fft->output));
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

/* Bin k and its mirror, half - k, both come from those two pairs of the output. */
WB_VECTORISED static void square_bins(const wb_fft *fft) {
    const size_t half = fft->size / 2;
    for (size_t bin = 0; bin < half / 2; bin += WB_VECTOR_LANES) {
        size_t lowest_mirror = half - bin - (WB_VECTOR_LANES - 1);
        wb_lanes own_low = WB_LANES_AT(fft->output + 2 * bin);
        wb_lanes own_high = WB_LANES_AT(fft->output + 2 * bin + WB_VECTOR_LANES);
        wb_lanes mirror_low = WB_LANES_AT(fft->output + 2 * lowest_mirror);
        wb_lanes mirror_high = WB_LANES_AT(fft->output + 2 * lowest_mirror + WB_VECTOR_LANES);
        wb_lanes own_real = WB_SHUFFLE(own_low, own_high, 0, 2, 4, 6, 8, 10, 12, 14);
        wb_lanes own_imaginary = WB_SHUFFLE(own_low, own_high, 1, 3, 5, 7, 9, 11, 13, 15);
        wb_lanes mirror_real = WB_SHUFFLE(mirror_low, mirror_high, 14, 12, 10, 8, 6, 4, 2, 0);
        wb_lanes mirror_imaginary = WB_SHUFFLE(mirror_low, mirror_high, 15, 13, 11, 9, 7, 5, 3, 1);

        wb_lanes even_real = own_real + mirror_real;
        wb_lanes even_imaginary = own_imaginary - mirror_imaginary;
        wb_lanes odd_real = own_imaginary + mirror_imaginary;
        wb_lanes odd_imaginary = mirror_real - own_real;
        wb_lanes cosines = WB_LANES_AT(fft->cosines + bin);
        wb_lanes sines = WB_LANES_AT(fft->sines + bin);
        wb_lanes turned_real = odd_real * cosines + odd_imaginary * sines;
        wb_lanes turned_imaginary = odd_imaginary * cosines - odd_real * sines;

        wb_lanes real = even_real + turned_real;
        wb_lanes imaginary = even_imaginary + turned_imaginary;
        *(wb_lanes *)(fft->power + bin) = real * real + imaginary * imaginary;
        real = even_real - turned_real;
        imaginary = even_imaginary - turned_imaginary;
        wb_lanes mirrors = real * real + imaginary * imaginary;
        *(wb_lanes *)(fft->power + lowest_mirror) = WB_SHUFFLE(mirrors, mirrors, 7, 6, 5, 4, 3, 2, 1, 0);
    }
    /* The middle bin is its own mirror, so its parts double. */
    const float *middle = fft->output + half;
    fft->power[half / 2] = 4 * (middle[0] * middle[0] + middle[1] * middle[1]);
}

const float *wb_fft_power(wb_fft *fft, const float *centre) {
    apply_window(centre - fft->size / 2, fft->window, fft->size, fft->input);
    wb_host_fft_run(fft->plan);
    /* A transform goes round, so pair 0 is also the pair after the last. */
    memcpy(fft->output + fft->size, fft->output, 2 * sizeof *fft->output);
    square_bins(fft);
    return fft->power;
}
