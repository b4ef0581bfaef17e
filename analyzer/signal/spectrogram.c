#include "analyzer/signal/spectrogram.h"

#include <assert.h>

#include "analyzer/signal/fft.h"
#include "analyzer/signal/rates.h"
#include "analyzer/signal/vector.h"
#include "base/numbers.h"

#define BINS_PER_HZ ((double)WB_SPECTROGRAM_WINDOW / WB_SAMPLE_RATE)
/* 10 / ln 10, which turns the natural logarithm of a power into decibels. */
#define DB_PER_LOG_UNIT 4.3429448F
/* Keeps the logarithm finite. */
#define TINY_POWER 1e-20F
/* A maximum must have this many times the power of a bin just outside its own main lobe. */
#define LEAST_SHARPNESS 4.0F
/* Keeps a division safe where three bins are level. */
#define TINY_CURVATURE 1e-6
/* In natural-log units, about 1.7 dB: a little more than a Hann window loses between two bins. */
#define MOST_INTERPOLATED_GAIN 0.4

enum {
    OUTSIDE_LOBE_BINS = 3, /* a Hann window's main lobe reaches two bins each way */
    FIRST_PARTIAL_BIN = 4, /* 43 Hz */
    END_PARTIAL_BIN = 744, /* 8 kHz */
    RANGES = 3,
    PARTIALS_PER_RANGE = WB_PARTIALS / RANGES,
};

/* Partials are kept for each of three ranges, so that one range cannot crowd out the others before an
 * EQ has had its say. The ranges meet at 300 Hz and 1.2 kHz. */
static const int range_edge_bins[RANGES + 1] = {FIRST_PARTIAL_BIN, 28, 112, END_PARTIAL_BIN};

struct wb_spectrogram {
    wb_fft *fft;
    int narrow_bands; /* the lowest bands are narrower than a bin, and are interpolated between two */
    int first_bin[WB_SPECTRUM_BANDS + 1];
    float share_of_next_bin[WB_SPECTRUM_BANDS]; /* for a narrow band */
};

wb_spectrogram *wb_spectrogram_create(void) {
    wb_spectrogram *spectrogram = WB_NEW(wb_spectrogram, 1);
    spectrogram->fft = wb_fft_create(WB_SPECTROGRAM_WINDOW);
    for (int band = 0; band <= WB_SPECTRUM_BANDS; band++) {
        double low = wb_band_frequency(band - 0.5) * BINS_PER_HZ;
        double centre = wb_band_frequency(band) * BINS_PER_HZ;
        double high = wb_band_frequency(band + 0.5) * BINS_PER_HZ;
        if (high - low >= 1) {
            spectrogram->first_bin[band] = (int)ceil(low);
            continue;
        }
        assert(band < WB_SPECTRUM_BANDS);
        spectrogram->narrow_bands = band + 1;
        spectrogram->first_bin[band] = (int)centre;
        spectrogram->share_of_next_bin[band] = (float)(centre - floor(centre));
    }
    assert(spectrogram->first_bin[WB_SPECTRUM_BANDS] <= WB_SPECTROGRAM_WINDOW / 2 + 1);
    return spectrogram;
}

void wb_spectrogram_destroy(wb_spectrogram *spectrogram) {
    wb_fft_destroy(spectrogram->fft);
    wb_free(spectrogram);
}

WB_VECTORISED static void quantise(const float *restrict power, uint8_t *restrict levels) {
    for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++) {
        float decibels = DB_PER_LOG_UNIT * wb_fast_log(power[band] + TINY_POWER);
        int level = (int)((decibels - WB_SPECTRUM_FLOOR_DB) / WB_SPECTRUM_STEP_DB + 0.5F);
        level = WB_MAX(level, 0);
        levels[band] = (uint8_t)WB_MIN(level, UINT8_MAX);
    }
}

typedef int32_t power_bits __attribute__((may_alias));

/* Powers are never negative, so their bits are in the same order as they are. The larger of two integers is
 * found with no branch, which WebAssembly cannot do for floats. A wide band is read in whole vectors, of
 * which the last may overlap the one before. */
static inline float strongest_bin(const float *powers, int count) {
    const power_bits *bins = (const power_bits *)powers;
    power_bits lanes[WB_VECTOR_LANES];
    if (count >= WB_VECTOR_LANES) {
        memcpy(lanes, bins + count - WB_VECTOR_LANES, sizeof lanes);
        for (int first = 0; first + WB_VECTOR_LANES < count; first += WB_VECTOR_LANES)
            for (int lane = 0; lane < WB_VECTOR_LANES; lane++)
                lanes[lane] = WB_MAX(lanes[lane], bins[first + lane]);
        bins = lanes;
        count = WB_VECTOR_LANES;
    }
    int32_t strongest = 0;
    for (int bin = 0; bin < count; bin++)
        strongest = WB_MAX(strongest, bins[bin]);
    float power;
    memcpy(&power, &strongest, sizeof power);
    return power;
}

/* A band shows its strongest bin, so a tone reads the same level at any pitch. */
WB_VECTORISED static void fill_bands(const wb_spectrogram *spectrogram, const float *bins,
                                     wb_spectrum_frame *frame) {
    const int *first_bin = spectrogram->first_bin;
    float power[WB_SPECTRUM_BANDS] = {0};
    for (int band = 0; band < spectrogram->narrow_bands; band++) {
        const float *pair = bins + first_bin[band];
        power[band] = pair[0] + (pair[1] - pair[0]) * spectrogram->share_of_next_bin[band];
    }
    for (int band = spectrogram->narrow_bands; band < WB_SPECTRUM_BANDS; band++)
        power[band] = strongest_bin(bins + first_bin[band], first_bin[band + 1] - first_bin[band]);
    quantise(power, frame->levels);
}

/* Copies the power of sharp local maxima, and 0 for all other bins. It works in whole vectors, so it writes a
 * few bins more. */
WB_VECTORISED static void keep_maxima(const float *restrict bins, float *restrict maxima) {
    for (int bin = FIRST_PARTIAL_BIN; bin < END_PARTIAL_BIN; bin += WB_VECTOR_LANES) {
        wb_lanes power = WB_LANES_AT(bins + bin);
        wb_lanes needed_below = LEAST_SHARPNESS * WB_LANES_AT(bins + bin - OUTSIDE_LOBE_BINS) + TINY_POWER;
        wb_lanes needed_above = LEAST_SHARPNESS * WB_LANES_AT(bins + bin + OUTSIDE_LOBE_BINS) + TINY_POWER;
        wb_lane_masks is_maximum =
            (power >= WB_LANES_AT(bins + bin - 1)) & (power >= WB_LANES_AT(bins + bin + 1));
        wb_lane_masks is_sharp = (power >= needed_below) | (power >= needed_above);
        *(wb_lanes *)(maxima + bin) = (wb_lanes)((wb_lane_masks)power & is_maximum & is_sharp);
    }
}

/* The top of the parabola through the levels of three bins. */
static wb_partial interpolate_partial(const float *bins, int bin) {
    float left = wb_fast_log(bins[bin - 1] + TINY_POWER);
    float middle = wb_fast_log(bins[bin] + TINY_POWER);
    float right = wb_fast_log(bins[bin + 1] + TINY_POWER);
    double curvature = left - 2 * middle + right - TINY_CURVATURE;
    double shift = wb_clamp(0.5 * (left - right) / curvature, -0.5, 0.5);
    double gain = WB_MIN(0.25 * (right - left) * shift, MOST_INTERPOLATED_GAIN);
    double level = DB_PER_LOG_UNIT * (middle + gain);
    double hz = (bin + shift) / BINS_PER_HZ;
    double band = wb_fast_log((float)(hz / WB_SPECTRUM_LOWEST_HZ)) * WB_BANDS_PER_OCTAVE / M_LN2;
    return (wb_partial){
        .band = (int16_t)(band * WB_PARTIAL_STEPS + 0.5),
        .level = (int16_t)(level * WB_PARTIAL_STEPS),
    };
}

/* An insertion sort into `strongest`, which starts zeroed. Bin 0 holds no maximum, so it marks
 * an empty slot. */
static void find_strongest_bins(const float *maxima, int range, int strongest[PARTIALS_PER_RANGE]) {
    float weakest_kept = 0;
    for (int bin = range_edge_bins[range]; bin < range_edge_bins[range + 1]; bin++) {
        if (maxima[bin] <= weakest_kept)
            continue;
        int place = PARTIALS_PER_RANGE - 1;
        while (place > 0 && maxima[bin] > maxima[strongest[place - 1]]) {
            strongest[place] = strongest[place - 1];
            place--;
        }
        strongest[place] = bin;
        weakest_kept = maxima[strongest[PARTIALS_PER_RANGE - 1]];
    }
}

static void find_partials(const float *bins, wb_partial_frame *frame) {
    float maxima[END_PARTIAL_BIN + WB_VECTOR_LANES] = {0};
    keep_maxima(bins, maxima);
    for (int range = 0; range < RANGES; range++) {
        int strongest[PARTIALS_PER_RANGE] = {0};
        find_strongest_bins(maxima, range, strongest);
        wb_partial *slots = frame->partials + range * PARTIALS_PER_RANGE;
        for (int i = 0; i < PARTIALS_PER_RANGE; i++)
            slots[i] = strongest[i] ? interpolate_partial(bins, strongest[i]) : (wb_partial){0};
    }
}

void wb_spectrogram_frame(wb_spectrogram *spectrogram, const float *centre, wb_spectrum_frame *frame,
                          wb_partial_frame *partials) {
    const float *bins = wb_fft_power(spectrogram->fft, centre);
    fill_bands(spectrogram, bins, frame);
    find_partials(bins, partials);
}
