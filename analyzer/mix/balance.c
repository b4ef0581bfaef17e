/* A mix's level falls about evenly with each octave. A straight line is fitted to the bands' levels, and a
 * band's excess is how far it lies over that line. */
#include "analyzer/balance.h"

#include "base/numbers.h"

/* Under the loudest band. What is emptier than this counts as no emptier, so it cannot tip the line. */
#define DEEPEST_DB 70.0
/* Keeps the logarithm finite. */
#define TINY_POWER 1e-9
#define EXCESS_STEPS_PER_DB 10.0

enum {
    FRAME_STRIDE = 7, /* a mean over the whole track does not need every frame */
    /* The line is fitted from the bass to the presence band, since many mixes and files leave
     * out both ends. */
    FIRST_FITTED_BAND = 1,
    LAST_FITTED_BAND = WB_MIX_BANDS - 2,
    FITTED_BANDS = LAST_FITTED_BAND - FIRST_FITTED_BAND + 1,
};

typedef struct {
    double mean_octave;
    double mean_level;
    double decibels_per_octave;
} spectral_slope;

static void sum_band_powers(const wb_spectrum *spectrum, double sums[WB_SPECTRUM_BANDS]) {
    double power_of_level[WB_SPECTRUM_LEVELS];
    for (int level = 0; level < WB_SPECTRUM_LEVELS; level++)
        power_of_level[level] = pow(10, level * WB_SPECTRUM_STEP_DB / 10.0);
    for (size_t frame = 0; frame < spectrum->count; frame += FRAME_STRIDE)
        for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
            sums[band] += power_of_level[spectrum->items[frame].levels[band]];
}

/* In decibels, from no particular zero. */
static void measure_levels(const wb_spectrum *spectrum, const wb_eq *eq, double levels[WB_MIX_BANDS]) {
    double sums[WB_SPECTRUM_BANDS] = {0};
    sum_band_powers(spectrum, sums);
    double loudest = -INFINITY;
    for (int i = 0; i < WB_MIX_BANDS; i++) {
        long first = lround(wb_frequency_band(wb_mix_band_edges[i]));
        long end = lround(wb_frequency_band(wb_mix_band_edges[i + 1]));
        double power = TINY_POWER;
        for (long band = first; band < end; band++) {
            double gain = pow(10, wb_eq_decibels(eq, wb_band_frequency((double)band)) / 10);
            power += sums[band] * gain / (double)(end - first);
        }
        levels[i] = 10 * log10(power);
        loudest = fmax(loudest, levels[i]);
    }
    for (int i = 0; i < WB_MIX_BANDS; i++)
        levels[i] = fmax(levels[i], loudest - DEEPEST_DB);
}

static double centre_octave(int band) {
    return log2(wb_mix_band_edges[band] * wb_mix_band_edges[band + 1]) / 2;
}

/* Least squares. */
static spectral_slope fit_slope(const double levels[WB_MIX_BANDS]) {
    spectral_slope slope = {0};
    for (int i = FIRST_FITTED_BAND; i <= LAST_FITTED_BAND; i++) {
        slope.mean_octave += centre_octave(i) / FITTED_BANDS;
        slope.mean_level += levels[i] / FITTED_BANDS;
    }
    double variance = 0;
    double covariance = 0;
    for (int i = FIRST_FITTED_BAND; i <= LAST_FITTED_BAND; i++) {
        double octaves = centre_octave(i) - slope.mean_octave;
        variance += octaves * octaves;
        covariance += octaves * (levels[i] - slope.mean_level);
    }
    slope.decibels_per_octave = covariance / variance;
    return slope;
}

/* The two outer bands also count the peaks beyond them. */
static double share_of_peaks(const wb_peak_list *peaks, int band) {
    double low = band == 0 ? -INFINITY : wb_mix_band_edges[band];
    double high = band == WB_MIX_BANDS - 1 ? INFINITY : wb_mix_band_edges[band + 1];
    size_t count = 0;
    WB_EACH (peak, peaks)
        if (peak->frequency >= low && peak->frequency < high)
            count++;
    return (double)count / fmax((double)peaks->count, 1);
}

void wb_measure_balance(const wb_spectrum *spectrum, wb_analysis *analysis) {
    double levels[WB_MIX_BANDS];
    measure_levels(spectrum, &analysis->eq, levels);
    spectral_slope slope = fit_slope(levels);
    for (int i = 0; i < WB_MIX_BANDS; i++) {
        double octaves = centre_octave(i) - slope.mean_octave;
        double excess = levels[i] - slope.mean_level - slope.decibels_per_octave * octaves;
        analysis->balance[i].excess = wb_round(excess, EXCESS_STEPS_PER_DB);
        analysis->balance[i].peaks = wb_round(share_of_peaks(&analysis->peaks, i), WB_SHARE_STEPS);
    }
}
