#include "analyzer/onsets.h"

#include "analyzer/dynamics.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* Activations are chances, and the F-measure is best where the threshold is half the F that can be
 * reached (Lipton et al. 2014). The peak of a target that is one frame wide reads a little lower. */
#define THRESHOLD 0.35
/* The model knows of notes that a listener would not notice, so an onset's chance is weighed by the
 * fourth root of how far the spectrum rises. At this rise it is unchanged. */
#define MODEST_RISE 2.2

#define LONE_DRUM_CHANCE 0.6F
#define SAME_ONSET_SECONDS 0.03
#define ATTACK_SEARCH_SECONDS 0.012
#define SHARP_ATTACK_RATIO 2.5 /* energy after the edge over energy before it */

enum { PEAK_REACH = 2, RISE_REACH = 7, SLOW_ATTACK_FRAMES = 3, ATTACK_BEFORE = 8, ATTACK_AFTER = 3 };

typedef struct {
    double time;
    float chance;
    wb_event_kind kind;
} event;

typedef WB_LIST(event) event_list;

static double total_rise(const wb_features *features, long frame) {
    const float *rise =
        features->energy.items[WB_MIN((size_t)WB_MAX(frame, 0), features->energy.count - 1)].rise;
    return rise[WB_BAND_LOW] + rise[WB_BAND_MID] + rise[WB_BAND_HIGH];
}

/* How much more the spectrum rises at a frame than around it. */
static double excess_rise(const wb_features *features, long frame) {
    double around = 0;
    for (long near = frame - RISE_REACH; near <= frame + RISE_REACH; near++)
        around += total_rise(features, near) / (2 * RISE_REACH + 1);
    return fmax(total_rise(features, frame) - around, 0);
}

static bool is_audible(const wb_features *features, size_t frame, wb_event_kind kind) {
    double chance = features->events.items[frame].chance[kind], rise = 0;
    for (long near = (long)frame - 1; kind == WB_EVENT_ONSET && near <= (long)frame + 1; near++)
        rise = fmax(rise, excess_rise(features, near));
    return (kind == WB_EVENT_ONSET ? chance * sqrt(sqrt(rise / MODEST_RISE + 0.1)) : chance) >= THRESHOLD;
}

/* The model finds where a note starts. A soft one is heard later, as the spectrum rises most. */
static double heard_time(const wb_features *features, size_t frame, double start) {
    double sum = 0, weights = 1e-12;
    for (long near = (long)frame - 1; near <= (long)frame + SLOW_ATTACK_FRAMES; near++) {
        double rise = excess_rise(features, near);
        sum += rise * rise * (double)near, weights += rise * rise;
    }
    return fmax(start, sum / weights / WB_FRAME_RATE);
}

static bool is_peak(const wb_features *features, size_t frame, wb_event_kind kind) {
    const wb_event_frame *frames = features->events.items;
    float chance = frames[frame].chance[kind];
    if (chance < THRESHOLD / 3)
        return false;
    for (size_t step = 1; step <= PEAK_REACH; step++)
        if ((frame >= step && frames[frame - step].chance[kind] >= chance) ||
            (frame + step < features->events.count && frames[frame + step].chance[kind] > chance))
            return false;
    return true;
}

/* The centre of mass of a peak and its two neighbours, stretched to undo the cut. */
static double peak_time(const wb_features *features, size_t frame, wb_event_kind kind) {
    const wb_event_frame *frames = features->events.items;
    if (!frame || frame + 1 >= features->events.count)
        return (double)frame / WB_FRAME_RATE;
    double left = frames[frame - 1].chance[kind], right = frames[frame + 1].chance[kind];
    double shift = 1.8 * (right - left) / (left + frames[frame].chance[kind] + right);
    return ((double)frame + wb_clamp(shift, -0.5, 0.5)) / WB_FRAME_RATE;
}

/* Moves a time to the sharpest edge of the waveform near it, if there is a sharp one. */
static double attack_time(const wb_features *features, double time) {
    const float *attacks = features->attacks.items;
    long centre = lround(time * WB_ATTACK_RATE), reach = lround(ATTACK_SEARCH_SECONDS * WB_ATTACK_RATE);
    double sharpest = SHARP_ATTACK_RATIO, best = time;
    for (long at = WB_MAX(centre - reach, ATTACK_BEFORE);
         at <= centre + reach && at + ATTACK_AFTER <= (long)features->attacks.count; at++) {
        double before = 0, after = 0;
        for (long i = 1; i <= ATTACK_BEFORE; i++)
            before += attacks[at - i] / ATTACK_BEFORE;
        for (long i = 0; i < ATTACK_AFTER; i++)
            after += attacks[at + i] / ATTACK_AFTER;
        /* Counting some of what follows as the floor keeps a faint click in silence from winning. */
        double ratio =
            after /
            (before + 0.01 * attacks[WB_MIN(centre + reach, (long)features->attacks.count - 1)] + 1e-30);
        if (ratio > sharpest)
            sharpest = ratio, best = ((double)at + 0.5) / WB_ATTACK_RATE;
    }
    return best;
}

static int compare_events(const void *a, const void *b) {
    const event *first = a, *second = b;
    return first->time != second->time ? WB_COMPARE(first->time, second->time)
                                       : WB_COMPARE(first->kind, second->kind);
}

static void find_events(const wb_features *features, event_list *events) {
    float silence = wb_silence_power(features);
    for (size_t frame = 0; frame < features->events.count; frame++) {
        if (wb_frame_power(&features->energy.items[WB_MIN(frame + 1, features->energy.count - 1)]) <= silence)
            continue;
        for (wb_event_kind kind = 0; kind < WB_EVENT_KINDS; kind++)
            if (is_peak(features, frame, kind) && is_audible(features, frame, kind))
                WB_PUSH(events, (event){heard_time(features, frame, peak_time(features, frame, kind)),
                                        features->events.items[frame].chance[kind], kind});
    }
    WB_SORT(events, compare_events);
}

/* Sets the band that gained the most loudness, and a strength that is not yet scaled. */
static void weigh(const wb_features *features, float chance, wb_onset *onset) {
    static const double band_weights[WB_BAND_KINDS] = {0.8, 1.0, 1.9}; /* treble carries less power */
    size_t last = features->energy.count - 1,
           frame = WB_MIN((size_t)lround(onset->time * WB_FRAME_RATE), last);
    const wb_energy_frame *now = &features->energy.items[frame],
                          *after = &features->energy.items[WB_MIN(frame + 2, last)];
    double most = 0, gained = 0, rise = 0;
    onset->band = WB_BAND_MID;
    for (wb_band band = 0; band < WB_BAND_KINDS; band++) {
        double before = frame >= 3 ? features->energy.items[frame - 3].power[band] : 0;
        double gain =
            band_weights[band] * (pow(fmaxf(now->power[band], after->power[band]), 0.3) - pow(before, 0.3));
        if (gain > most)
            most = gain, onset->band = band;
        gained += fmax(gain, 0);
        rise += now->rise[band];
    }
    onset->strength = chance * sqrt(gained * sqrt(rise));
}

static void scale_strengths(wb_onset_list *onsets) {
    wb_doubles strengths = {0};
    WB_EACH (onset, onsets)
        WB_PUSH(&strengths, onset->strength);
    double top = wb_quantile(strengths.items, strengths.count, 0.97) + 1e-30;
    WB_EACH (onset, onsets)
        onset->strength = wb_round(wb_clamp(onset->strength / top, 0.01, 1), WB_SHARE_STEPS);
    wb_free(strengths.items);
}

/* A drum that no onset came with must be a sure one. */
static bool is_heard(const event *lead) {
    return lead->kind == WB_EVENT_ONSET || lead->chance >= LONE_DRUM_CHANCE;
}

void wb_find_onsets(const wb_features *features, wb_onset_list *onsets) {
    event_list events = {0};
    find_events(features, &events);
    for (size_t first = 0, next; first < events.count; first = next) {
        wb_onset onset = {0};
        const event *lead = &events.items[first];
        float chance = 0;
        for (next = first;
             next < events.count && events.items[next].time - events.items[first].time < SAME_ONSET_SECONDS;
             next++) {
            const event *member = &events.items[next];
            chance = fmaxf(chance, member->chance);
            if (member->kind == WB_EVENT_ONSET)
                lead = member;
            else
                onset.drums[member->kind - WB_EVENT_KICK] = true;
        }
        onset.time = wb_round(attack_time(features, lead->time), WB_TIME_STEPS);
        wb_onset *previous = onsets->count ? &onsets->items[onsets->count - 1] : NULL;
        if (previous && onset.time - previous->time < SAME_ONSET_SECONDS) {
            for (int drum = 0; drum < WB_DRUM_KINDS; drum++)
                previous->drums[drum] |= onset.drums[drum];
        } else if (is_heard(lead) &&
                   onset.time < features->track.duration - SAME_ONSET_SECONDS) { /* the cut itself clicks */
            weigh(features, chance, &onset);
            WB_PUSH(onsets, onset);
        }
    }
    scale_strengths(onsets);
    wb_free(events.items);
}
