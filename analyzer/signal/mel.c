#include "analyzer/signal/mel.h"

#include <math.h>

#include "analyzer/signal/fft.h"
#include "analyzer/signal/rates.h"
#include "analyzer/signal/vector.h"
#include "base/memory.h"

#define LOWEST_HZ 10.0
#define HIGHEST_HZ 16000.0 /* lossy files hold little above this */
#define KNEE_HZ 700.0      /* the mel scale is linear below and logarithmic above */
#define FLOOR_RATIO 1e-6F
#define QUIETEST_REFERENCE 1e-9F /* keeps dither from being raised to the level of music */
#define INPUT_SCALE 0.125F       /* brings the inputs to about 0..2 */

enum { LANES = 8, WIDEST_BAND = 64, LOUDNESS_BLOCK = WB_SAMPLE_RATE / 10, LOUDNESS_BLOCKS = 4 };

struct wb_mel {
    wb_fft *fft;
    struct {
        int first_bin, width; /* the width is padded with zero weights to whole lanes */
        float weights[WIDEST_BAND];
    } bands[WB_MEL_BANDS];
};

double wb_mel_frequency(int band) {
    double low = LOWEST_HZ + KNEE_HZ, high = HIGHEST_HZ + KNEE_HZ;
    return low * pow(high / low, (band + 1.0) / (WB_MEL_BANDS + 1)) - KNEE_HZ;
}

wb_mel *wb_mel_create(void) {
    wb_mel *mel = WB_NEW(wb_mel, 1);
    mel->fft = wb_fft_create(WB_MEL_WINDOW);
    const double bins_per_hz = (double)WB_MEL_WINDOW / WB_SAMPLE_RATE;
    for (int band = 0; band < WB_MEL_BANDS; band++) {
        double low = wb_mel_frequency(band - 1) * bins_per_hz;
        double centre = wb_mel_frequency(band) * bins_per_hz;
        double high = wb_mel_frequency(band + 1) * bins_per_hz;
        int first = (int)ceil(low), count = (int)ceil(high) - first;
        mel->bands[band].first_bin = first;
        mel->bands[band].width = (count + LANES - 1) / LANES * LANES;
        for (int i = 0; i < count; i++)
            mel->bands[band].weights[i] =
                (float)fmin((first + i - low) / (centre - low), (high - first - i) / (high - centre));
    }
    return mel;
}

void wb_mel_destroy(wb_mel *mel) {
    wb_fft_destroy(mel->fft);
    wb_free(mel);
}

static inline float lane_sum(const float lanes[LANES]) {
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

WB_VECTORISED static void sum_bands(const wb_mel *mel, const float *bins, float *power) {
    for (int band = 0; band < WB_MEL_BANDS; band++) {
        const float *weights = mel->bands[band].weights, *from = bins + mel->bands[band].first_bin;
        wb_lanes sums = {0};
        for (int i = 0; i < mel->bands[band].width; i += LANES)
            sums += WB_LANES_AT(weights + i) * WB_LANES_AT(from + i);
        power[band] = lane_sum((const float *)&sums);
    }
}

void wb_mel_power(wb_mel *mel, const float *samples, size_t frames, float *power) {
    for (size_t frame = 0; frame < frames; frame++)
        sum_bands(mel, wb_fft_power(mel->fft, samples + frame * WB_FRAME_HOP), power + frame * WB_MEL_BANDS);
}

WB_VECTORISED static float energy(const float *samples, size_t count) {
    wb_lanes sums = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        sums += WB_LANES_AT(samples + i) * WB_LANES_AT(samples + i);
    float sum = lane_sum((const float *)&sums);
    for (; i < count; i++)
        sum += samples[i] * samples[i];
    return sum;
}

float wb_loudest_power(const float *samples, size_t count) {
    float recent[LOUDNESS_BLOCKS] = {0}, loudest = 0;
    for (size_t block = 0; block * LOUDNESS_BLOCK < count; block++) {
        size_t start = block * LOUDNESS_BLOCK, left = count - start;
        recent[block % LOUDNESS_BLOCKS] =
            energy(samples + start, left < LOUDNESS_BLOCK ? left : LOUDNESS_BLOCK);
        loudest = fmaxf(loudest, recent[0] + recent[1] + recent[2] + recent[3]);
    }
    return loudest / (LOUDNESS_BLOCKS * LOUDNESS_BLOCK);
}

WB_VECTORISED void wb_mel_compress(float *power, size_t count, float reference) {
    float gain = 1 / (FLOOR_RATIO * fmaxf(reference, QUIETEST_REFERENCE));
    for (size_t i = 0; i < count; i++)
        power[i] = INPUT_SCALE * wb_fast_log(1 + power[i] * gain);
}
