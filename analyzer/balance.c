#include "analyzer/balance.h"

#include "base/numbers.h"

#define DEEPEST_DB 70.0 /* under the loudest band; what is emptier than this counts as no emptier */

enum { FRAME_STRIDE = 7 };

static void measure_levels(const wb_spectrum *spectrum, const wb_eq *eq, double levels[WB_MIX_BANDS]) {
    double powers[256], sums[WB_SPECTRUM_BANDS] = {0}, loudest = -INFINITY;
    for (int level = 0; level < 256; level++)
        powers[level] = pow(10, level * WB_SPECTRUM_STEP_DB / 10.0);
    for (size_t frame = 0; frame < spectrum->count; frame += FRAME_STRIDE)
        for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
            sums[band] += powers[spectrum->items[frame].levels[band]];
    for (int i = 0; i < WB_MIX_BANDS; i++) {
        long first = lround(wb_frequency_band(wb_mix_band_edges[i])),
             end = lround(wb_frequency_band(wb_mix_band_edges[i + 1]));
        double power = 1e-9;
        for (long band = first; band < end; band++)
            power += sums[band] * pow(10, wb_eq_decibels(eq, wb_band_frequency((double)band)) / 10) /
                     (double)(end - first);
        loudest = fmax(loudest, levels[i] = 10 * log10(power));
    }
    for (int i = 0; i < WB_MIX_BANDS; i++)
        levels[i] = fmax(levels[i], loudest - DEEPEST_DB);
}

/* The slope is fitted from the bass to the presence band, since many mixes and files leave out both ends. */
void wb_measure_balance(const wb_spectrum *spectrum, wb_analysis *analysis) {
    double levels[WB_MIX_BANDS], octaves[WB_MIX_BANDS], mean_octave = 0, mean_level = 0, spread = 0,
                                                        covariance = 0;
    measure_levels(spectrum, &analysis->eq, levels);
    for (int i = 0; i < WB_MIX_BANDS; i++)
        octaves[i] = log2(wb_mix_band_edges[i] * wb_mix_band_edges[i + 1]) / 2;
    for (int i = 1; i < WB_MIX_BANDS - 1; i++)
        mean_octave += octaves[i] / (WB_MIX_BANDS - 2), mean_level += levels[i] / (WB_MIX_BANDS - 2);
    for (int i = 1; i < WB_MIX_BANDS - 1; i++)
        spread += (octaves[i] - mean_octave) * (octaves[i] - mean_octave),
            covariance += (octaves[i] - mean_octave) * (levels[i] - mean_level);
    for (int i = 0; i < WB_MIX_BANDS; i++) {
        double won = 0;
        WB_EACH (peak, &analysis->peaks)
            won += (!i || peak->frequency >= wb_mix_band_edges[i]) &&
                   (i + 1 == WB_MIX_BANDS || peak->frequency < wb_mix_band_edges[i + 1]);
        analysis->balance[i].excess =
            wb_round(levels[i] - mean_level - covariance / spread * (octaves[i] - mean_octave), 10);
        analysis->balance[i].peaks = wb_round(won / fmax((double)analysis->peaks.count, 1), WB_SHARE_STEPS);
    }
}
