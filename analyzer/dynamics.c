#include "analyzer/dynamics.h"

#include <string.h>

#include "base/numbers.h"
#include "base/statistics.h"

#define SILENCE_UNDER_LOUDEST 3e-6F /* 55 dB */
#define ALWAYS_SILENT 1e-8F         /* about the dither of a 16-bit file */
#define ENVELOPE_RANGE_DB 30.0
/* The span from intensity 0 to 1 follows the track's own contrast, within these bounds. */
#define LEAST_RANGE_DB 8.0
#define MOST_RANGE_DB 26.0
#define FADED_DB 38.0      /* this far under the loud passages, intensity is 0 */
#define BUSYNESS_SHARE 0.2 /* the rest of intensity is loudness */

enum { SMOOTHING_REACH = 3 }; /* points of the intensity curve on each side */

/* Roughly as the ear weighs the three bands. */
static const double hearing[WB_BAND_KINDS] = {0.7, 1.0, 1.6};

float wb_silence_power(const wb_features *features) {
    float smoothed = 0, loudest = 0;
    WB_EACH (frame, &features->energy) {
        smoothed += (wb_frame_power(frame) - smoothed) / 20;
        loudest = fmaxf(loudest, smoothed);
    }
    return fmaxf(loudest * SILENCE_UNDER_LOUDEST, ALWAYS_SILENT);
}

static double decibels(double power) {
    return 10 * log10(power + 1e-20);
}

/* The mean power of a band around each point of a curve with the given rate. */
static double *band_power(const wb_features *features, int band, size_t rate, size_t count) {
    double *power = WB_NEW(double, count);
    size_t width = WB_FRAME_RATE / rate;
    for (size_t frame = 0; frame < features->energy.count; frame++)
        power[WB_MIN((frame + width / 2) / width, count - 1)] +=
            features->energy.items[frame].power[band] / (double)width;
    return power;
}

static double quantile_above(const double *values, size_t count, double least, double share) {
    wb_doubles kept = {0};
    for (size_t i = 0; i < count; i++)
        if (values[i] > least)
            WB_PUSH(&kept, values[i]);
    double result = kept.count ? wb_quantile(kept.items, kept.count, share) : least;
    wb_free(kept.items);
    return result;
}

static void measure_envelope(const wb_features *features, int band, double silence, wb_doubles *envelope) {
    size_t count = (size_t)(features->track.duration * WB_ENVELOPE_RATE) + 1;
    double *power = band_power(features, band, WB_ENVELOPE_RATE, count);
    double top =
        fmax(decibels(quantile_above(power, count, silence, 0.98)), decibels(silence) + ENVELOPE_RANGE_DB);
    for (size_t i = 0; i < count; i++)
        WB_PUSH(envelope,
                wb_round(wb_clamp(1 + (decibels(power[i]) - top) / ENVELOPE_RANGE_DB, 0, 1), WB_CURVE_STEPS));
    wb_free(power);
}

static void smooth(double *values, size_t count) {
    double *raw = memcpy(WB_NEW(double, count), values, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        double sum = 0, weights = 0;
        for (size_t j = i - WB_MIN(i, (size_t)SMOOTHING_REACH); j <= i + SMOOTHING_REACH && j < count; j++) {
            double weight = SMOOTHING_REACH + 1 - fabs((double)j - (double)i);
            sum += weight * raw[j], weights += weight;
        }
        values[i] = sum / weights;
    }
    wb_free(raw);
}

static void measure_intensity(const wb_features *features, double silence, wb_analysis *analysis) {
    size_t count = (size_t)(features->track.duration * WB_INTENSITY_RATE) + 1;
    double *loudness = WB_NEW(double, count), *busyness = WB_NEW(double, count);
    for (int band = 0; band < WB_BAND_KINDS; band++) {
        double *power = band_power(features, band, WB_INTENSITY_RATE, count);
        for (size_t i = 0; i < count; i++)
            loudness[i] += hearing[band] * power[i];
        wb_free(power);
    }
    WB_EACH (onset, &analysis->onsets)
        busyness[WB_MIN((size_t)lround(onset->time * WB_INTENSITY_RATE), count - 1)] += onset->strength;
    smooth(loudness, count);
    smooth(busyness, count);
    double top = decibels(quantile_above(loudness, count, silence, 0.97));
    double contrast = top - decibels(quantile_above(loudness, count, silence, 0.1));
    double range = wb_clamp(contrast * 1.15, LEAST_RANGE_DB, MOST_RANGE_DB);
    double busiest = quantile_above(busyness, count, 1e-3, 0.95);
    for (size_t i = 0; i < count; i++) {
        double under = top - decibels(loudness[i]);
        double value =
            wb_mix(wb_clamp(1 - under / range, 0, 1), fmin(busyness[i] / busiest, 1), BUSYNESS_SHARE);
        double audible = loudness[i] > silence ? wb_clamp((FADED_DB - under) / 10, 0, 1) : 0;
        WB_PUSH(&analysis->intensity, wb_round(wb_mix(0.06, 1, value) * audible, WB_CURVE_STEPS));
    }
    wb_free(loudness);
    wb_free(busyness);
}

void wb_measure_dynamics(const wb_features *features, wb_analysis *analysis) {
    double silence = wb_silence_power(features);
    for (int band = 0; band < WB_BAND_KINDS; band++)
        measure_envelope(features, band, silence, &analysis->envelopes[band]);
    measure_intensity(features, silence, analysis);
}
