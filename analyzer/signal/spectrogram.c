#include "analyzer/signal/spectrogram.h"

#include "analyzer/signal/fft.h"
#include "analyzer/signal/rates.h"
#include "analyzer/signal/vector.h"
#include "base/numbers.h"

#define BINS_PER_HZ ((double)WB_SPECTROGRAM_WINDOW / WB_SAMPLE_RATE)
#define DB_PER_NEPER 4.3429448F
#define TINY_POWER 1e-20F
/* A maximum must be this far over the bins three away, just outside its own main lobe. */
#define LEAST_SHARPNESS 4.0F

/* Partials are kept for each of three ranges, so that one range cannot crowd out the others before an
 * EQ has had its say. In bins: 43 Hz, 300 Hz, 1.2 kHz and 8 kHz. */
static const int range_edges[] = {4, 28, 112, 744};
enum { RANGES = 3, PARTIALS_PER_RANGE = WB_PARTIALS / RANGES, LAST_PARTIAL_BIN = 744 };

struct wb_spectrogram {
    wb_fft *fft;
    int narrow_bands; /* these hold no bin for sure, and are interpolated */
    int first_bin[WB_SPECTRUM_BANDS + 1];
    float between[WB_SPECTRUM_BANDS];
};

wb_spectrogram *wb_spectrogram_create(void) {
    wb_spectrogram *self = WB_NEW(wb_spectrogram, 1);
    self->fft = wb_fft_create(WB_SPECTROGRAM_WINDOW);
    for (int band = 0; band <= WB_SPECTRUM_BANDS; band++) {
        double low = wb_band_frequency(band - 0.5) * BINS_PER_HZ,
               centre = wb_band_frequency(band) * BINS_PER_HZ;
        self->first_bin[band] = (int)ceil(low);
        if (wb_band_frequency(band + 0.5) * BINS_PER_HZ - low < 1) {
            self->narrow_bands = band + 1;
            self->first_bin[band] = (int)centre;
            self->between[band] = (float)(centre - floor(centre));
        }
    }
    return self;
}

void wb_spectrogram_destroy(wb_spectrogram *spectrogram) {
    wb_fft_destroy(spectrogram->fft);
    wb_free(spectrogram);
}

WB_VECTORISED static void quantise(const float *restrict power, uint8_t *restrict levels) {
    for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++) {
        float decibels = DB_PER_NEPER * wb_fast_log(power[band] + TINY_POWER);
        int level = (int)((decibels - WB_SPECTRUM_FLOOR_DB) / WB_SPECTRUM_STEP_DB + 0.5F);
        level = WB_MAX(level, 0);
        levels[band] = (uint8_t)WB_MIN(level, 255);
    }
}

/* A band shows its strongest bin, so a tone reads the same level at any pitch. */
static void fill_bands(const wb_spectrogram *self, const float *bins, wb_spectrum_frame *frame) {
    float power[WB_SPECTRUM_BANDS] = {0};
    for (int band = 0; band < self->narrow_bands; band++) {
        const float *pair = bins + self->first_bin[band];
        power[band] = pair[0] + (pair[1] - pair[0]) * self->between[band];
    }
    for (int band = self->narrow_bands; band < WB_SPECTRUM_BANDS; band++) {
        float strongest = 0;
        for (int bin = self->first_bin[band]; bin < self->first_bin[band + 1]; bin++)
            strongest = WB_MAX(strongest, bins[bin]);
        power[band] = strongest;
    }
    quantise(power, frame->levels);
}

/* Copies the power of sharp local maxima, and 0 for all other bins. */
WB_VECTORISED static void keep_maxima(const float *restrict bins, float *restrict maxima) {
    for (int bin = range_edges[0]; bin < LAST_PARTIAL_BIN; bin++) {
        float beside = WB_MAX(bins[bin - 1], bins[bin + 1]), away = WB_MIN(bins[bin - 3], bins[bin + 3]);
        float needed = WB_MAX(beside, LEAST_SHARPNESS * away + TINY_POWER);
        maxima[bin] = bins[bin] >= needed ? bins[bin] : 0;
    }
}

/* The top of the parabola through the levels of three bins. */
static wb_partial interpolate(const float *bins, int bin) {
    float left = wb_fast_log(bins[bin - 1] + TINY_POWER), right = wb_fast_log(bins[bin + 1] + TINY_POWER);
    float middle = wb_fast_log(bins[bin] + TINY_POWER);
    double shift = wb_clamp(0.5 * (left - right) / (left - 2 * middle + right - 1e-6), -0.5, 0.5);
    double level = DB_PER_NEPER * (middle + WB_MIN(0.25 * (right - left) * shift, 0.4));
    double band = wb_fast_log((float)((bin + shift) / BINS_PER_HZ / WB_SPECTRUM_LOWEST_HZ)) *
                  WB_BANDS_PER_OCTAVE / M_LN2;
    return (wb_partial){(int16_t)(band * WB_PARTIAL_STEPS + 0.5), (int16_t)(level * WB_PARTIAL_STEPS)};
}

static void find_partials(const float *bins, wb_partial_frame *frame) {
    float maxima[LAST_PARTIAL_BIN] = {0};
    keep_maxima(bins, maxima);
    for (int range = 0; range < RANGES; range++) {
        int best[PARTIALS_PER_RANGE] = {0}; /* strongest first; bin 0 holds no maximum */
        float weakest = 0;
        for (int bin = range_edges[range]; bin < range_edges[range + 1]; bin++) {
            if (maxima[bin] <= weakest)
                continue;
            int place = PARTIALS_PER_RANGE - 1;
            for (; place && maxima[bin] > maxima[best[place - 1]]; place--)
                best[place] = best[place - 1];
            best[place] = bin;
            weakest = maxima[best[PARTIALS_PER_RANGE - 1]];
        }
        for (int i = 0; i < PARTIALS_PER_RANGE; i++)
            frame->partials[range * PARTIALS_PER_RANGE + i] =
                best[i] ? interpolate(bins, best[i]) : (wb_partial){0};
    }
}

void wb_spectrogram_frame(wb_spectrogram *spectrogram, const float *centre, wb_spectrum_frame *frame,
                          wb_partial_frame *partials) {
    const float *bins = wb_fft_power(spectrogram->fft, centre);
    fill_bands(spectrogram, bins, frame);
    find_partials(bins, partials);
}
