/* Each partial is measured against its frame's level, after the EQ, and tones.c joins the partials into
 * tones. Harmonics are then weakened, and the strongest tones are kept. */
#include "analyzer/peaks.h"

#include <assert.h>

#include "analyzer/dynamics.h"
#include "analyzer/strikes.h"
#include "analyzer/tone_parts.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* Leaves the sub-bass and the body of a kick drum out of a frame's level. */
#define DEFAULT_FLOOR_HZ 70.0
/* A partial this far under its frame's level may still carry a tone on. */
#define FAINTEST_PARTIAL_DB (-6.0)
/* A partial that is over its frame's level keeps this much prominence, whatever the tilt takes. */
#define LEAST_PROMINENCE_DB 0.1
/* Music loses about 3 dB an octave. Half of that is given back above this band (250 Hz) and taken below
 * it, or the bass would win every peak. */
#define TILT_DB_PER_BAND (1.5 / WB_BANDS_PER_OCTAVE)
#define TILT_CENTRE_BAND 86

/* Harmonics 2 to 4 are recognised, within this many bands of their exact pitch. They keep a share of their
 * strength, since one may also be a note of its own. */
#define LOWEST_HARMONIC_RATIO 1.5
#define HIGHEST_HARMONIC_RATIO 4.5
#define HARMONIC_BANDS 0.7
#define HARMONIC_WORTH 0.7

#define LEAST_STRENGTH 0.01

/* The tables that measure a frame through the EQ. */
typedef struct {
    const wb_features *features;
    float power_of_level[WB_SPECTRUM_LEVELS];
    float eq_gains[WB_SPECTRUM_BANDS]; /* as ratios of power */
    double eq_decibels[WB_SPECTRUM_BANDS];
    int first_band; /* even */
    float silence;
} frame_meter;

wb_peak_options wb_peak_defaults(void) {
    return (wb_peak_options){.per_second = WB_DEFAULT_PEAKS_PER_SECOND, .floor_hz = DEFAULT_FLOOR_HZ};
}

static void prepare_meter(const wb_features *features, const wb_peak_options *options, frame_meter *meter) {
    meter->features = features;
    for (int level = 0; level < WB_SPECTRUM_LEVELS; level++) {
        float decibels = WB_SPECTRUM_FLOOR_DB + (float)level * WB_SPECTRUM_STEP_DB;
        meter->power_of_level[level] = powf(10, decibels / 10);
    }
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        meter->eq_decibels[band] = wb_eq_decibels(&options->eq, wb_band_frequency(band));
        meter->eq_gains[band] = (float)pow(10, meter->eq_decibels[band] / 10);
    }
    int floor_band = (int)wb_clamp(ceil(wb_frequency_band(options->floor_hz)), 0, WB_SPECTRUM_BANDS - 2);
    meter->first_band = floor_band - floor_band % 2;
    meter->silence = wb_silence_power(features);
}

/* The mean power of the bands, in decibels. There are two sums so that neither addition waits
 * for the other. */
static double frame_level(const frame_meter *meter, const wb_spectrum_frame *frame) {
    float even_sum = 0;
    float odd_sum = 0;
    for (int band = meter->first_band; band < WB_SPECTRUM_BANDS; band += 2) {
        even_sum += meter->eq_gains[band] * meter->power_of_level[frame->levels[band]];
        odd_sum += meter->eq_gains[band + 1] * meter->power_of_level[frame->levels[band + 1]];
    }
    float mean = (even_sum + odd_sum) / (float)(WB_SPECTRUM_BANDS - meter->first_band);
    return 10 * log10((double)fmaxf(mean, meter->silence));
}

static bool is_silent(const frame_meter *meter, size_t frame) {
    return wb_frame_power(&meter->features->energy.items[2 * frame]) <= meter->silence;
}

static void add_partials(const void *context, size_t frame, wb_tone_tracker *tracker) {
    const frame_meter *meter = context;
    const wb_features *features = meter->features;
    if (is_silent(meter, frame))
        return;
    double reference_db = frame_level(meter, &features->spectrum.items[frame]);
    for (size_t i = 0; i < WB_PARTIALS; i++) {
        wb_partial partial = features->partials.items[frame].partials[i];
        if (partial.band == 0)
            continue;
        wb_tone_point point = {.frame = frame, .band = partial.band / WB_PARTIAL_STEPS};
        double eq_db = wb_sample_at(meter->eq_decibels, WB_SPECTRUM_BANDS, point.band);
        point.level = partial.level / WB_PARTIAL_STEPS + eq_db;
        double over_db = point.level - reference_db;
        if (over_db > 0) {
            double tilt_db = TILT_DB_PER_BAND * (point.band - TILT_CENTRE_BAND);
            point.prominence = fmax(over_db + tilt_db, LEAST_PROMINENCE_DB);
        }
        if (over_db > FAINTEST_PARTIAL_DB)
            wb_tone_tracker_add(tracker, &point);
    }
}

static int compare_times(const void *a, const void *b) {
    const wb_peak *first = a;
    const wb_peak *second = b;
    if (first->time != second->time)
        return WB_COMPARE(first->time, second->time);
    if (first->frequency != second->frequency)
        return WB_COMPARE(first->frequency, second->frequency);
    return WB_COMPARE(first->duration, second->duration);
}

/* The strongest comes first. */
static int compare_strengths(const void *a, const void *b) {
    const wb_peak *first = a;
    const wb_peak *second = b;
    if (first->strength != second->strength)
        return WB_COMPARE(second->strength, first->strength);
    return compare_times(a, b);
}

static bool is_weaker_harmonic(const wb_peak *peak, const wb_peak *fundamental) {
    double ratio = peak->frequency / fundamental->frequency;
    bool in_range = ratio > LOWEST_HARMONIC_RATIO && ratio < HIGHEST_HARMONIC_RATIO;
    if (!in_range || fundamental->strength <= peak->strength)
        return false;
    double mistuning = fabs(ratio / round(ratio) - 1);
    return mistuning < HARMONIC_BANDS * M_LN2 / WB_BANDS_PER_OCTAVE;
}

/* A tone that starts with a stronger one at a whole fraction of its frequency is likely part of that one. */
static void weaken_harmonics(wb_peak_list *peaks) {
    WB_SORT(peaks, compare_times);
    size_t first = 0;
    WB_EACH (peak, peaks) {
        double earliest = peak->time - WB_SAME_START_SECONDS;
        double latest = peak->time + WB_SAME_START_SECONDS;
        while (peaks->items[first].time < earliest)
            first++;
        for (size_t i = first; i < peaks->count && peaks->items[i].time <= latest; i++) {
            if (is_weaker_harmonic(peak, &peaks->items[i])) {
                peak->strength *= HARMONIC_WORTH;
                break;
            }
        }
    }
}

/* Drops peaks that are surely not among the `count` strongest, which is quicker than sorting them. */
static void drop_weak_peaks(wb_peak_list *peaks, size_t count) {
    if (count + 1 >= peaks->count)
        return;
    wb_doubles strengths = {0};
    WB_EACH (peak, peaks)
        WB_PUSH(&strengths, peak->strength);
    double weak_share = 1 - (double)(count + 1) / (double)peaks->count;
    double least = wb_quantile(strengths.items, strengths.count, weak_share);
    WB_CLEAR(&strengths);
    size_t kept = 0;
    WB_EACH (peak, peaks) {
        if (peak->strength < least)
            continue;
        peaks->items[kept] = *peak;
        kept++;
    }
    assert(kept >= count);
    peaks->count = kept;
}

void wb_thin_peaks(wb_peak_list *peaks, size_t count) {
    drop_weak_peaks(peaks, count);
    WB_SORT(peaks, compare_strengths);
    peaks->count = WB_MIN(peaks->count, count);
    WB_SORT(peaks, compare_times);
}

void wb_find_peaks(const wb_features *features, const wb_onset_list *onsets, const wb_peak_options *options,
                   int threads, wb_peak_list *peaks) {
    assert(features->partials.count == features->spectrum.count);
    assert(features->energy.count == 2 * features->spectrum.count);
    assert(!peaks->items);
    frame_meter meter;
    prepare_meter(features, options, &meter);
    const wb_tone_source source = {onsets, features->spectrum.count, add_partials, &meter};
    *peaks = wb_track_tones(&source, threads);

    size_t sounding_frames = 0;
    for (size_t frame = 0; frame < features->spectrum.count; frame++)
        sounding_frames += !is_silent(&meter, frame);
    weaken_harmonics(peaks);
    double wanted = ceil(options->per_second * (double)sounding_frames / WB_SLOW_RATE);
    wb_thin_peaks(peaks, (size_t)wanted);
    WB_EACH (peak, peaks) {
        peak->strength = wb_round(wb_clamp(peak->strength, LEAST_STRENGTH, 1), WB_SHARE_STEPS);
        peak->drifted = !wb_is_struck(&features->spectrum, onsets, peak);
    }
}
