#include "analyzer/peaks.h"

#include "analyzer/dynamics.h"
#include "base/numbers.h"

#define SAME_TONE_BANDS 1.3 /* a little over a quarter tone from one frame to the next */
#define NEW_NOTE_BANDS 1.9  /* from the tone's mean: nearly a semitone */
#define STRUCK_AGAIN_DB 6.0
#define SNAP_SECONDS 0.04
#define HARMONIC_BANDS 0.7
#define STRONGEST_DB 30.0 /* over the frame's level */
/* Music loses about 3 dB an octave. Half of that is given back above this band (250 Hz) and taken below
 * it, or the bass would win every peak. */
#define TILT_DB_PER_BAND (1.5 / WB_BANDS_PER_OCTAVE)
#define TILT_CENTRE_BAND 86

enum { SHORTEST_FRAMES = 4, LONGEST_GAP_FRAMES = 2, ATTACK_FRAMES = 8 };

typedef struct {
    size_t first, last;
    double band, mean_band, weight; /* the latest band, and its mean weighted by power */
    double top, dip;                /* the highest level, and the lowest since then */
    double prominence;              /* the most that it rose over its frame's level */
    double attack[ATTACK_FRAMES];   /* its first levels */
} tone;

typedef struct {
    WB_LIST(tone) sounding;
    const wb_onset_list *onsets;
    wb_peak_list *peaks;
} tone_tracker;

wb_peak_options wb_peak_defaults(void) {
    return (wb_peak_options){.per_second = WB_DEFAULT_PEAKS_PER_SECOND, .floor_hz = 70};
}

/* A window centred on the start of a note holds half of it, so the start is where the level passes
 * 6 dB under the top of the attack. */
static double start_time(const tone *self) {
    size_t count = WB_MIN(self->last - self->first + 1, (size_t)ATTACK_FRAMES), at = 0;
    double half = -INFINITY;
    for (size_t i = 0; i < count; i++)
        half = fmax(half, self->attack[i] - 6);
    while (at + 1 < count && self->attack[at] < half)
        at++;
    double early = at ? (self->attack[at] - half) / (self->attack[at] - self->attack[at - 1]) : 0;
    return ((double)(self->first + at) - early) / WB_SLOW_RATE;
}

static double snapped(const wb_onset_list *onsets, double time) {
    double best = time, nearest = SNAP_SECONDS;
    for (size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, time - SNAP_SECONDS);
         i < onsets->count && onsets->items[i].time < time + SNAP_SECONDS; i++)
        if (fabs(onsets->items[i].time - time) < nearest)
            best = onsets->items[i].time, nearest = fabs(best - time);
    return best;
}

static void finish_tone(tone_tracker *tracker, const tone *self) {
    if (self->last - self->first + 1 < SHORTEST_FRAMES || self->prominence <= 0)
        return;
    double start = snapped(tracker->onsets, start_time(self));
    double duration = fmax((double)self->last / WB_SLOW_RATE - start, 1.0 / WB_SLOW_RATE);
    /* A drum's ring is as loud as a note but shorter, so brief tones count for less. */
    double strength = self->prominence / STRONGEST_DB * fmin(1, 0.5 + duration * 3);
    WB_PUSH(tracker->peaks, (wb_peak){wb_round(start, WB_TIME_STEPS), wb_round(duration, 1e3),
                                      wb_round(wb_band_frequency(self->mean_band), 10), strength});
}

static void hear_partial(tone_tracker *tracker, size_t frame, double band, double level, double prominence) {
    tone *nearest = NULL;
    WB_EACH (other, &tracker->sounding)
        if (other->last < frame &&
            fabs(other->band - band) < (nearest ? fabs(nearest->band - band) : SAME_TONE_BANDS))
            nearest = other;
    tone fresh = {.first = frame,
                  .last = frame,
                  .mean_band = band,
                  .top = level,
                  .dip = level,
                  .prominence = prominence};
    if (!nearest) {
        WB_PUSH(&tracker->sounding, fresh);
        nearest = &tracker->sounding.items[tracker->sounding.count - 1];
    } else if ((nearest->dip < nearest->top - 3 && level > nearest->dip + STRUCK_AGAIN_DB) ||
               fabs(nearest->mean_band - band) > NEW_NOTE_BANDS) {
        finish_tone(tracker, nearest);
        *nearest = fresh;
    }
    for (size_t at = WB_MIN(nearest->last + 1, frame); at <= frame && at - nearest->first < ATTACK_FRAMES;
         at++)
        nearest->attack[at - nearest->first] = level;
    double weight = exp2(level / 3);
    nearest->weight += weight;
    nearest->mean_band += (band - nearest->mean_band) * weight / nearest->weight;
    nearest->dip = level > nearest->top ? level : fmin(nearest->dip, level);
    nearest->top = fmax(nearest->top, level);
    nearest->prominence = fmax(nearest->prominence, prominence);
    nearest->band = band;
    nearest->last = frame;
}

static void finish_silent_tones(tone_tracker *tracker, size_t frame) {
    size_t kept = 0;
    WB_EACH (self, &tracker->sounding)
        if (frame - self->last > LONGEST_GAP_FRAMES)
            finish_tone(tracker, self);
        else
            tracker->sounding.items[kept++] = *self;
    tracker->sounding.count = kept;
}

static int compare_times(const void *a, const void *b) {
    const wb_peak *first = a, *second = b;
    int order = first->time != second->time ? WB_COMPARE(first->time, second->time)
                                            : WB_COMPARE(first->frequency, second->frequency);
    return order ? order : WB_COMPARE(first->duration, second->duration);
}

static int compare_strengths(const void *a, const void *b) {
    int order = WB_COMPARE(((const wb_peak *)b)->strength, ((const wb_peak *)a)->strength);
    return order ? order : compare_times(a, b);
}

/* A partial that starts with a stronger one at a whole fraction of its frequency is part of that tone. */
static void demote_harmonics(wb_peak_list *peaks) {
    WB_SORT(peaks, compare_times);
    size_t from = 0;
    WB_EACH (peak, peaks) {
        while (peaks->items[from].time < peak->time - SNAP_SECONDS)
            from++;
        for (size_t i = from; i < peaks->count && peaks->items[i].time <= peak->time + SNAP_SECONDS; i++) {
            double ratio = peak->frequency / peaks->items[i].frequency;
            if (ratio > 1.5 && ratio < 4.5 && peaks->items[i].strength > peak->strength &&
                fabs(ratio / round(ratio) - 1) < HARMONIC_BANDS * M_LN2 / WB_BANDS_PER_OCTAVE) {
                peak->strength *= 0.7;
                break;
            }
        }
    }
}

void wb_thin_peaks(wb_peak_list *peaks, size_t count) {
    WB_SORT(peaks, compare_strengths);
    peaks->count = WB_MIN(peaks->count, count);
    WB_SORT(peaks, compare_times);
}

void wb_find_peaks(const wb_features *features, const wb_onset_list *onsets, const wb_peak_options *options,
                   wb_peak_list *peaks) {
    float powers[256], silence = wb_silence_power(features);
    for (int level = 0; level < 256; level++)
        powers[level] = powf(10, (WB_SPECTRUM_FLOOR_DB + (float)level * WB_SPECTRUM_STEP_DB) / 10);
    float gains[WB_SPECTRUM_BANDS];
    double decibels[WB_SPECTRUM_BANDS];
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        gains[band] =
            (float)pow(10, (decibels[band] = wb_eq_decibels(&options->eq, wb_band_frequency(band))) / 10);
    int first_band = (int)wb_clamp(ceil(wb_frequency_band(options->floor_hz)), 0, WB_SPECTRUM_BANDS - 2) & ~1;
    tone_tracker tracker = {.onsets = onsets, .peaks = peaks};
    size_t sounding_frames = 0;
    for (size_t frame = 0; frame < features->spectrum.count; frame++) {
        finish_silent_tones(&tracker, frame);
        if (wb_frame_power(&features->energy.items[2 * frame]) <= silence)
            continue;
        sounding_frames++;
        const uint8_t *levels = features->spectrum.items[frame].levels;
        float even = 0, odd = 0;
        for (int band = first_band; band < WB_SPECTRUM_BANDS; band += 2)
            even += gains[band] * powers[levels[band]], odd += gains[band + 1] * powers[levels[band + 1]];
        double frame_level =
            10 * log10((double)fmaxf((even + odd) / (float)(WB_SPECTRUM_BANDS - first_band), silence));
        for (size_t i = 0; i < WB_PARTIALS; i++) {
            wb_partial partial = features->partials.items[frame].partials[i];
            double band = partial.band / WB_PARTIAL_STEPS,
                   level = partial.level / WB_PARTIAL_STEPS + wb_sample_at(decibels, WB_SPECTRUM_BANDS, band);
            double over = level - frame_level, tilt = TILT_DB_PER_BAND * (band - TILT_CENTRE_BAND);
            if (partial.band && over > -STRUCK_AGAIN_DB)
                hear_partial(&tracker, frame, band, level, over > 0 ? fmax(over + tilt, 0.1) : 0);
        }
    }
    finish_silent_tones(&tracker, SIZE_MAX);
    wb_free(tracker.sounding.items);
    demote_harmonics(peaks);
    wb_thin_peaks(peaks, (size_t)ceil(options->per_second * (double)sounding_frames / WB_SLOW_RATE));
    WB_EACH (peak, peaks)
        peak->strength = wb_round(wb_clamp(peak->strength, 0.01, 1), WB_SHARE_STEPS);
}
