/* An envelope is one band's level, under that band's loud passages. Intensity is mostly the level of all
 * bands, and partly the busyness, which is the strength of the onsets in each moment. Both are scaled by
 * quantiles and not by extremes, so that one crash or one gap does not set the scale. */
#include "analyzer/dynamics.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/statistics.h"

/* Powers. */
#define SILENCE_UNDER_LOUDEST 3e-6F /* 55 dB */
#define ALWAYS_SILENT 1e-8F         /* about the dither of a 16-bit file */
#define TINY_POWER 1e-20            /* keeps the logarithm finite */

/* An envelope is 1 at this quantile of its band's power, and 0 this far under that. */
#define ENVELOPE_TOP_QUANTILE 0.98
#define ENVELOPE_RANGE_DB 30.0

/* The track's contrast is the distance between these quantiles of its loudness. */
#define LOUD_QUANTILE 0.97
#define QUIET_QUANTILE 0.1
/* The span of loudness from intensity 0 to 1 is a little more than the contrast, so that the quiet passages
 * still differ. The bounds keep a flat track from being exaggerated and a wide one from being flattened. */
#define RANGE_OVER_CONTRAST 1.15
#define LEAST_RANGE_DB 8.0
#define MOST_RANGE_DB 26.0
/* This far under the loud passages intensity is 0, having faded over the last FADE_DB. */
#define FADED_DB 38.0
#define FADE_DB 10.0
/* Any sound that is not that faint has this much, which sets it apart from silence. */
#define LEAST_INTENSITY 0.06

#define BUSYNESS_SHARE 0.2    /* the rest of intensity is loudness */
#define BUSIEST_QUANTILE 0.95 /* of the moments that have onsets */
#define LEAST_BUSYNESS 1e-3   /* under this a moment has none */

enum {
    SMOOTHING_REACH = 3,        /* points of the intensity curve on each side */
    LOUDEST_MEMORY_FRAMES = 20, /* the loudest power is a running mean, so that a click does not set it */
};

/* Roughly as the ear weighs the three bands. */
static const double hearing_weights[WB_BAND_KINDS] = {0.7, 1.0, 1.6};

float wb_silence_power(const wb_features *features) {
    float smoothed = 0;
    float loudest = 0;
    WB_EACH (frame, &features->energy) {
        smoothed += (wb_frame_power(frame) - smoothed) / LOUDEST_MEMORY_FRAMES;
        loudest = fmaxf(loudest, smoothed);
    }
    return fmaxf(loudest * SILENCE_UNDER_LOUDEST, ALWAYS_SILENT);
}

static double decibels(double power) {
    return 10 * log10(power + TINY_POWER);
}

static size_t curve_length(const wb_features *features, int rate) {
    return (size_t)(features->track.duration * rate) + 1;
}

/* The mean power of a band around each point of a curve with the given rate. The caller frees it. */
static double *band_power(const wb_features *features, int band, size_t rate, size_t count) {
    assert(WB_FRAME_RATE % rate == 0 && count > 0);
    double *power = WB_NEW(double, count);
    size_t frames_per_point = WB_FRAME_RATE / rate;
    for (size_t frame = 0; frame < features->energy.count; frame++) {
        size_t point = WB_MIN((frame + frames_per_point / 2) / frames_per_point, count - 1);
        power[point] += features->energy.items[frame].power[band] / (double)frames_per_point;
    }
    return power;
}

/* A quantile of the values that are over `least`, or `least` if none is. */
static double quantile_above(const double *values, size_t count, double least, double share) {
    wb_doubles kept = {0};
    for (size_t i = 0; i < count; i++)
        if (values[i] > least)
            WB_PUSH(&kept, values[i]);
    double result = kept.count ? wb_quantile(kept.items, kept.count, share) : least;
    WB_CLEAR(&kept);
    return result;
}

static void measure_envelope(const wb_features *features, int band, double silence, wb_doubles *envelope) {
    size_t count = curve_length(features, WB_ENVELOPE_RATE);
    double *power = band_power(features, band, WB_ENVELOPE_RATE, count);
    double loud_db = decibels(quantile_above(power, count, silence, ENVELOPE_TOP_QUANTILE));
    /* In a band that is nearly empty, silence must still read 0. */
    double top_db = fmax(loud_db, decibels(silence) + ENVELOPE_RANGE_DB);
    for (size_t i = 0; i < count; i++) {
        double value = 1 + (decibels(power[i]) - top_db) / ENVELOPE_RANGE_DB;
        WB_PUSH(envelope, wb_round(wb_clamp(value, 0, 1), WB_CURVE_STEPS));
    }
    wb_free(power);
}

/* With a triangular window. Takes over `raw`, and the caller frees the result. */
static double *smooth(double *raw, size_t count) {
    double *smoothed = WB_NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        size_t first = i - WB_MIN(i, (size_t)SMOOTHING_REACH);
        size_t end = WB_MIN(i + SMOOTHING_REACH + 1, count);
        double sum = 0;
        double total_weight = 0;
        for (size_t near = first; near < end; near++) {
            double weight = SMOOTHING_REACH + 1 - fabs((double)near - (double)i);
            sum += weight * raw[near];
            total_weight += weight;
        }
        smoothed[i] = sum / total_weight;
    }
    wb_free(raw);
    return smoothed;
}

static double *measure_loudness(const wb_features *features, size_t count) {
    double *loudness = WB_NEW(double, count);
    for (int band = 0; band < WB_BAND_KINDS; band++) {
        double *power = band_power(features, band, WB_INTENSITY_RATE, count);
        for (size_t i = 0; i < count; i++)
            loudness[i] += hearing_weights[band] * power[i];
        wb_free(power);
    }
    return smooth(loudness, count);
}

static double *measure_busyness(const wb_onset_list *onsets, size_t count) {
    double *busyness = WB_NEW(double, count);
    WB_EACH (onset, onsets) {
        size_t point = (size_t)lround(onset->time * WB_INTENSITY_RATE);
        busyness[WB_MIN(point, count - 1)] += onset->strength;
    }
    return smooth(busyness, count);
}

static void measure_intensity(const wb_features *features, double silence, wb_analysis *analysis) {
    size_t count = curve_length(features, WB_INTENSITY_RATE);
    double *loudness = measure_loudness(features, count);
    double *busyness = measure_busyness(&analysis->onsets, count);
    double loud_db = decibels(quantile_above(loudness, count, silence, LOUD_QUANTILE));
    double quiet_db = decibels(quantile_above(loudness, count, silence, QUIET_QUANTILE));
    double range_db = wb_clamp((loud_db - quiet_db) * RANGE_OVER_CONTRAST, LEAST_RANGE_DB, MOST_RANGE_DB);
    double busiest = quantile_above(busyness, count, LEAST_BUSYNESS, BUSIEST_QUANTILE);
    for (size_t i = 0; i < count; i++) {
        double under_db = loud_db - decibels(loudness[i]);
        double how_loud = wb_clamp(1 - under_db / range_db, 0, 1);
        double how_busy = fmin(busyness[i] / busiest, 1);
        double intensity = wb_mix(LEAST_INTENSITY, 1, wb_mix(how_loud, how_busy, BUSYNESS_SHARE));
        double fade = loudness[i] > silence ? wb_clamp((FADED_DB - under_db) / FADE_DB, 0, 1) : 0;
        WB_PUSH(&analysis->intensity, wb_round(intensity * fade, WB_CURVE_STEPS));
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
