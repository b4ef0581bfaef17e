/* Each band is a triangle over the FFT's bins, from the centre of the band below to that of the band above.
 * The model was trained on exactly these numbers, so changing one needs new weights. */
#include "analyzer/signal/mel.h"

#include <assert.h>

#include "analyzer/signal/fft.h"
#include "analyzer/signal/rates.h"
#include "analyzer/signal/vector.h"
#include "base/memory.h"
#include "base/numbers.h"

#define LOWEST_HZ 10.0
#define HIGHEST_HZ 16000.0 /* lossy files hold little above this */
#define KNEE_HZ 700.0      /* the mel scale is linear below and logarithmic above */
#define BINS_PER_HZ ((double)WB_MEL_WINDOW / WB_SAMPLE_RATE)

#define FLOOR_RATIO 1e-6F        /* of the reference power: 60 dB under it */
#define QUIETEST_REFERENCE 1e-9F /* keeps dither from being raised to the level of music */
#define INPUT_SCALE 0.125F       /* brings the inputs to about 0..2 */

enum {
    WIDEST_BAND_BINS = 64,
    /* Loudness is taken over four blocks of 0.1 s, and moves on by one block at a time. */
    LOUDNESS_BLOCK_SAMPLES = WB_SAMPLE_RATE / 10,
    LOUDNESS_BLOCKS = 4,
};

typedef struct {
    int first_bin;
    int width; /* padded with zero weights to whole vectors */
    float weights[WIDEST_BAND_BINS];
} mel_filter;

struct wb_mel {
    wb_fft *fft;
    mel_filter filters[WB_MEL_BANDS];
};

double wb_mel_frequency(int band) {
    double low = LOWEST_HZ + KNEE_HZ;
    double high = HIGHEST_HZ + KNEE_HZ;
    return low * pow(high / low, (band + 1.0) / (WB_MEL_BANDS + 1)) - KNEE_HZ;
}

static void make_filter(int band, mel_filter *filter) {
    double low = wb_mel_frequency(band - 1) * BINS_PER_HZ;
    double centre = wb_mel_frequency(band) * BINS_PER_HZ;
    double high = wb_mel_frequency(band + 1) * BINS_PER_HZ;
    int first = (int)ceil(low);
    int count = (int)ceil(high) - first;
    filter->first_bin = first;
    filter->width = (count + WB_VECTOR_LANES - 1) / WB_VECTOR_LANES * WB_VECTOR_LANES;
    assert(filter->width <= WIDEST_BAND_BINS && first + filter->width <= WB_MEL_WINDOW / 2 + 1);
    for (int i = 0; i < count; i++) {
        double rising = (first + i - low) / (centre - low);
        double falling = (high - first - i) / (high - centre);
        filter->weights[i] = (float)fmin(rising, falling);
    }
}

wb_mel *wb_mel_create(void) {
    wb_mel *mel = WB_NEW(wb_mel, 1);
    mel->fft = wb_fft_create(WB_MEL_WINDOW);
    for (int band = 0; band < WB_MEL_BANDS; band++)
        make_filter(band, &mel->filters[band]);
    return mel;
}

void wb_mel_destroy(wb_mel *mel) {
    wb_fft_destroy(mel->fft);
    wb_free(mel);
}

WB_VECTORISED static void apply_filters(const wb_mel *mel, const float *bins, float *power) {
    for (int band = 0; band < WB_MEL_BANDS; band++) {
        const mel_filter *filter = &mel->filters[band];
        const float *own_bins = bins + filter->first_bin;
        wb_lanes sums = {0};
        for (int i = 0; i < filter->width; i += WB_VECTOR_LANES)
            sums += WB_LANES_AT(filter->weights + i) * WB_LANES_AT(own_bins + i);
        power[band] = wb_sum_lanes(&sums);
    }
}

void wb_mel_power(wb_mel *mel, const float *samples, size_t frames, float *power) {
    for (size_t frame = 0; frame < frames; frame++) {
        const float *bins = wb_fft_power(mel->fft, samples + frame * WB_FRAME_HOP);
        apply_filters(mel, bins, power + frame * WB_MEL_BANDS);
    }
}

WB_VECTORISED static float sum_of_squares(const float *samples, size_t count) {
    size_t in_whole_vectors = count - count % WB_VECTOR_LANES;
    wb_lanes sums = {0};
    for (size_t i = 0; i < in_whole_vectors; i += WB_VECTOR_LANES)
        sums += WB_LANES_AT(samples + i) * WB_LANES_AT(samples + i);
    float sum = wb_sum_lanes(&sums);
    for (size_t i = in_whole_vectors; i < count; i++)
        sum += samples[i] * samples[i];
    return sum;
}

float wb_loudest_power(const float *samples, size_t count) {
    float recent[LOUDNESS_BLOCKS] = {0};
    float loudest = 0;
    for (size_t block = 0; block * LOUDNESS_BLOCK_SAMPLES < count; block++) {
        size_t start = block * LOUDNESS_BLOCK_SAMPLES;
        size_t length = WB_MIN(count - start, (size_t)LOUDNESS_BLOCK_SAMPLES);
        recent[block % LOUDNESS_BLOCKS] = sum_of_squares(samples + start, length);
        loudest = fmaxf(loudest, recent[0] + recent[1] + recent[2] + recent[3]);
    }
    return loudest / (LOUDNESS_BLOCKS * LOUDNESS_BLOCK_SAMPLES);
}

WB_VECTORISED void wb_mel_compress(float *power, size_t count, float reference) {
    float gain = 1 / (FLOOR_RATIO * fmaxf(reference, QUIETEST_REFERENCE));
    for (size_t i = 0; i < count; i++)
        power[i] = INPUT_SCALE * wb_fast_log(1 + power[i] * gain);
}
