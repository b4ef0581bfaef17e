/* An event is a peak in one of the network's activations: onset, kick, snare or hi-hat. Events that fall
 * together make one onset, which is then moved to the waveform's attack, and given a band and a strength. */
#include "analyzer/onsets.h"

#include <assert.h>

#include "analyzer/dynamics.h"
#include "analyzer/recurrence.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* Activations are chances, and the F-measure is best where the threshold is half the F that can be
 * reached (Lipton et al. 2014). The peak of a target that is one frame wide reads a little lower. */
#define DRUM_THRESHOLD 0.35
/* A peak under this chance is not looked at, however far the spectrum rises. */
#define LEAST_PEAK_CHANCE 0.07
/* The model knows of notes that a listener would not notice, so an onset's chance is multiplied by its flux,
 * and by the root of how much it recurs. The floors let a sure onset pass with little of either. */
#define LEAST_NOTICE 0.3
#define FLUX_FLOOR 0.1
#define RECURRENCE_FLOOR 0.15
/* A drum that no onset came with must be this sure. */
#define LONE_DRUM_CHANCE 0.6F
/* Events closer than this are heard as one. */
#define SAME_ONSET_SECONDS 0.03
/* Three frames cut off a peak's sides, which pulls their centre of mass to the middle. This undoes that. */
#define CENTROID_STRETCH 1.8

/* An attack is looked for about a frame each way. It needs this ratio of the energy after it
 * to that before. */
#define ATTACK_SEARCH_SECONDS 0.012
#define SHARP_ATTACK_RATIO 2.5
/* Counting this share of what follows as lying before too keeps a faint click in silence from winning. */
#define ATTACK_FLOOR_SHARE 0.01

/* Loudness, as the ear judges it, grows as about this power of a sound's power. */
#define LOUDNESS_EXPONENT 0.3
/* Strength is 1 from this quantile up, so that one crash does not make all the rest weak. */
#define STRONGEST_QUANTILE 0.97
#define LEAST_STRENGTH 0.01

/* Each keeps a division safe. */
#define TINY_WEIGHT 1e-12
#define TINY_DIVISOR 1e-30

enum {
    PEAK_REACH_FRAMES = 2,    /* a peak is the highest this far each way */
    RISE_REACH_FRAMES = 7,    /* a rise is measured against the mean of this many each way */
    SLOW_ATTACK_FRAMES = 3,   /* how much later than its start a soft note may be heard */
    GAIN_FRAMES_BEFORE = 3,   /* to a frame whose window has not reached the onset */
    GAIN_FRAMES_AFTER = 2,    /* to a frame whose window holds nearly nothing else */
    ATTACK_BLOCKS_BEFORE = 8, /* 11 ms */
    ATTACK_BLOCKS_AFTER = 3,  /* 4 ms */
};

/* Treble carries less power, so its gains count for more. */
static const double band_weights[WB_BAND_KINDS] = {0.8, 1.0, 1.9};

typedef struct {
    double time;
    float chance;
    wb_event_kind kind;
} onset_event;

typedef WB_LIST(onset_event) onset_event_list;

/* Events that fall together. */
typedef struct {
    const onset_event *lead; /* the last of kind WB_EVENT_ONSET, or else the first */
    float chance;            /* the highest */
    bool drums[WB_DRUM_KINDS];
    size_t end; /* the index after the last of them */
} event_group;

/* The first and the last frame stand for those beyond them. */
static const wb_energy_frame *energy_at(const wb_features *features, long frame) {
    size_t index = (size_t)WB_MAX(frame, 0);
    return &features->energy.items[WB_MIN(index, features->energy.count - 1)];
}

static double total_rise(const wb_features *features, long frame) {
    const float *rise = energy_at(features, frame)->rise;
    return rise[WB_BAND_LOW] + rise[WB_BAND_MID] + rise[WB_BAND_HIGH];
}

/* How much more the spectrum rises at a frame than around it. */
static double excess_rise(const wb_features *features, long frame) {
    double around = 0;
    for (long near = frame - RISE_REACH_FRAMES; near <= frame + RISE_REACH_FRAMES; near++)
        around += total_rise(features, near) / (2 * RISE_REACH_FRAMES + 1);
    return fmax(total_rise(features, frame) - around, 0);
}

/* How much more flux there is about a frame than around it. */
static double excess_flux(const wb_features *features, long frame) {
    double around = 0;
    double highest = 0;
    for (long near = frame - RISE_REACH_FRAMES; near <= frame + RISE_REACH_FRAMES; near++) {
        double flux = energy_at(features, near)->flux;
        around += flux / (2 * RISE_REACH_FRAMES + 1);
        if (labs(near - frame) <= PEAK_REACH_FRAMES)
            highest = fmax(highest, flux);
    }
    return fmax(highest - around, 0);
}

static bool is_noticeable(const wb_features *features, size_t frame, wb_event_kind kind, double recurrence) {
    double chance = features->events.items[frame].chance[kind];
    if (kind != WB_EVENT_ONSET)
        return chance >= DRUM_THRESHOLD;
    double flux = excess_flux(features, (long)frame);
    return chance * (flux + FLUX_FLOOR) * sqrt(recurrence + RECURRENCE_FLOOR) >= LEAST_NOTICE;
}

/* Of equal neighbours, the first is the peak. */
static bool is_peak(const wb_features *features, size_t frame, wb_event_kind kind) {
    const wb_event_frame *frames = features->events.items;
    float chance = frames[frame].chance[kind];
    if (chance < LEAST_PEAK_CHANCE)
        return false;
    for (size_t step = 1; step <= PEAK_REACH_FRAMES; step++) {
        if (frame >= step && frames[frame - step].chance[kind] >= chance)
            return false;
        if (frame + step < features->events.count && frames[frame + step].chance[kind] > chance)
            return false;
    }
    return true;
}

/* The centre of mass of a peak and its two neighbours. */
static double peak_time(const wb_features *features, size_t frame, wb_event_kind kind) {
    const wb_event_frame *frames = features->events.items;
    if (frame == 0 || frame + 1 >= features->events.count)
        return (double)frame / WB_FRAME_RATE;
    double left = frames[frame - 1].chance[kind];
    double middle = frames[frame].chance[kind];
    double right = frames[frame + 1].chance[kind];
    double shift = CENTROID_STRETCH * (right - left) / (left + middle + right);
    return ((double)frame + wb_clamp(shift, -0.5, 0.5)) / WB_FRAME_RATE;
}

/* The model finds where a note starts. A soft one is heard later, as the spectrum rises most. */
static double perceived_time(const wb_features *features, size_t frame, double start) {
    double weighted_frames = 0;
    double total_weight = TINY_WEIGHT;
    for (long near = (long)frame - 1; near <= (long)frame + SLOW_ATTACK_FRAMES; near++) {
        double rise = excess_rise(features, near);
        double weight = rise * rise;
        weighted_frames += weight * (double)near;
        total_weight += weight;
    }
    return fmax(start, weighted_frames / total_weight / WB_FRAME_RATE);
}

static int compare_events(const void *a, const void *b) {
    const onset_event *first = a;
    const onset_event *second = b;
    if (first->time != second->time)
        return WB_COMPARE(first->time, second->time);
    return WB_COMPARE(first->kind, second->kind);
}

static void find_events(const wb_features *features, onset_event_list *events) {
    float silence = wb_silence_power(features);
    float *recurrences = wb_measure_recurrence(features);
    for (size_t frame = 0; frame < features->events.count; frame++) {
        if (wb_frame_power(energy_at(features, (long)frame + 1)) <= silence)
            continue;
        for (wb_event_kind kind = 0; kind < WB_EVENT_KINDS; kind++) {
            if (!is_peak(features, frame, kind) || !is_noticeable(features, frame, kind, recurrences[frame]))
                continue;
            double time = perceived_time(features, frame, peak_time(features, frame, kind));
            WB_PUSH(events, (onset_event){time, features->events.items[frame].chance[kind], kind});
        }
    }
    wb_free(recurrences);
    WB_SORT(events, compare_events);
}

static event_group group_events(const onset_event_list *events, size_t first) {
    assert(first < events->count);
    double start = events->items[first].time;
    event_group group = {.lead = &events->items[first], .end = first};
    do {
        const onset_event *event = &events->items[group.end];
        group.chance = fmaxf(group.chance, event->chance);
        if (event->kind == WB_EVENT_ONSET)
            group.lead = event;
        else
            group.drums[event->kind - WB_EVENT_KICK] = true;
        group.end++;
    } while (group.end < events->count && events->items[group.end].time - start < SAME_ONSET_SECONDS);
    return group;
}

/* The ratio of the slope's energy from a block on to that before it. */
static double edge_sharpness(const float *attacks, long block, double floor_energy) {
    double before = 0;
    for (long i = 1; i <= ATTACK_BLOCKS_BEFORE; i++)
        before += attacks[block - i] / ATTACK_BLOCKS_BEFORE;
    double after = 0;
    for (long i = 0; i < ATTACK_BLOCKS_AFTER; i++)
        after += attacks[block + i] / ATTACK_BLOCKS_AFTER;
    return after / (before + floor_energy + TINY_DIVISOR);
}

/* Moves a time to the sharpest edge of the waveform near it, if there is a sharp one. */
static double attack_time(const wb_features *features, double time) {
    const float *attacks = features->attacks.items;
    long block_count = (long)features->attacks.count;
    long centre = lround(time * WB_ATTACK_RATE);
    long reach = lround(ATTACK_SEARCH_SECONDS * WB_ATTACK_RATE);
    long first = WB_MAX(centre - reach, ATTACK_BLOCKS_BEFORE);
    long last = WB_MIN(centre + reach, block_count - ATTACK_BLOCKS_AFTER);
    if (first > last)
        return time;
    double floor_energy = ATTACK_FLOOR_SHARE * attacks[WB_MIN(centre + reach, block_count - 1)];
    double sharpest = SHARP_ATTACK_RATIO;
    double best_time = time;
    for (long block = first; block <= last; block++) {
        double sharpness = edge_sharpness(attacks, block, floor_energy);
        if (sharpness > sharpest) {
            sharpest = sharpness;
            best_time = ((double)block + 0.5) / WB_ATTACK_RATE;
        }
    }
    return best_time;
}

/* How much louder a band gets around a frame. Before the track there is silence. */
static double loudness_gain(const wb_features *features, long frame, wb_band band) {
    double before = 0;
    if (frame >= GAIN_FRAMES_BEFORE)
        before = energy_at(features, frame - GAIN_FRAMES_BEFORE)->power[band];
    float now = energy_at(features, frame)->power[band];
    float later = energy_at(features, frame + GAIN_FRAMES_AFTER)->power[band];
    double after = fmaxf(now, later);
    return band_weights[band] * (pow(after, LOUDNESS_EXPONENT) - pow(before, LOUDNESS_EXPONENT));
}

/* The strength is not yet scaled. */
static void set_band_and_strength(const wb_features *features, float chance, wb_onset *onset) {
    long nearest_frame = lround(onset->time * WB_FRAME_RATE);
    long frame = WB_MIN(nearest_frame, (long)features->energy.count - 1);
    double largest_gain = 0;
    double total_gain = 0;
    double rise = 0;
    onset->band = WB_BAND_MID;
    for (wb_band band = 0; band < WB_BAND_KINDS; band++) {
        double gain = loudness_gain(features, frame, band);
        if (gain > largest_gain) {
            largest_gain = gain;
            onset->band = band;
        }
        total_gain += fmax(gain, 0);
        rise += energy_at(features, frame)->rise[band];
    }
    onset->strength = chance * sqrt(total_gain * sqrt(rise));
}

static void add_drums(wb_onset *onset, const event_group *group) {
    for (int drum = 0; drum < WB_DRUM_KINDS; drum++)
        onset->drums[drum] |= group->drums[drum];
}

static void add_onset(const wb_features *features, const event_group *group, wb_onset_list *onsets) {
    double time = wb_round(attack_time(features, group->lead->time), WB_TIME_STEPS);
    if (onsets->count && time - WB_LAST(onsets)->time < SAME_ONSET_SECONDS) {
        add_drums(WB_LAST(onsets), group);
        return;
    }
    bool is_sure = group->lead->kind == WB_EVENT_ONSET || group->lead->chance >= LONE_DRUM_CHANCE;
    /* A file that is cut off in mid-sound ends with a click. */
    bool is_final_click = time >= features->track.duration - SAME_ONSET_SECONDS;
    if (!is_sure || is_final_click)
        return;
    wb_onset onset = {.time = time};
    add_drums(&onset, group);
    set_band_and_strength(features, group->chance, &onset);
    WB_PUSH(onsets, onset);
}

static void scale_strengths(wb_onset_list *onsets) {
    wb_doubles strengths = {0};
    WB_EACH (onset, onsets)
        WB_PUSH(&strengths, onset->strength);
    double top = wb_quantile(strengths.items, strengths.count, STRONGEST_QUANTILE) + TINY_DIVISOR;
    WB_EACH (onset, onsets)
        onset->strength = wb_round(wb_clamp(onset->strength / top, LEAST_STRENGTH, 1), WB_SHARE_STEPS);
    WB_CLEAR(&strengths);
}

void wb_find_onsets(const wb_features *features, wb_onset_list *onsets) {
    assert(features->energy.count == features->events.count);
    onset_event_list events = {0};
    find_events(features, &events);
    size_t first = 0;
    while (first < events.count) {
        event_group group = group_events(&events, first);
        add_onset(features, &group, onsets);
        first = group.end;
    }
    scale_strengths(onsets);
    WB_CLEAR(&events);
}
