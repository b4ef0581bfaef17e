/* Each partial carries on the sounding tone that is nearest in pitch, or starts a new one. A tone ends when
 * it falls silent, when it is struck again, or when its pitch moves to another note. */
#include "analyzer/tones.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "analyzer/signal/spectrogram.h"
#include "base/numbers.h"

#define SAME_TONE_BANDS 1.3 /* a little over a quarter tone from one frame to the next */
#define NEW_NOTE_BANDS 1.9  /* from the tone's mean: nearly a semitone */
/* A tone is struck again when it has decayed by the first and then rises by the second. */
#define DECAYED_DB 3.0
#define STRUCK_AGAIN_DB 6.0
#define HALF_AMPLITUDE_DB 6.0
#define DB_PER_DOUBLED_POWER 3.0

/* A tone of this prominence has strength 1. */
#define STRONGEST_DB 30.0
/* A drum's ring is as loud as a note but shorter, so a tone counts for half at first, and in full from a
 * sixth of a second. */
#define BRIEFEST_WORTH 0.5
#define WORTH_PER_SECOND 3.0

/* What the numbers are rounded to, as steps to a unit. */
#define DURATION_STEPS 1e3
#define FREQUENCY_STEPS 10.0

enum {
    SHORTEST_FRAMES = 4,    /* about one window: a click shows for nearly as long */
    LONGEST_GAP_FRAMES = 2, /* from a tone's last frame to the next that may carry it on */
    ATTACK_FRAMES = 8,      /* in which a tone's start is looked for */
};

_Static_assert((LONGEST_GAP_FRAMES + 1) * WB_PARTIALS <= 64, "each sounding tone has a bit of a cell");

typedef struct wb_sounding_tone {
    size_t first_frame;
    size_t last_frame;
    double band;      /* the latest */
    double mean_band; /* weighted by power */
    double total_power;
    double top_level;
    double dip_level;  /* the lowest since the top */
    double prominence; /* the highest */
    double attack_levels[ATTACK_FRAMES];
} sounding_tone;

static size_t frames_of(const sounding_tone *tone) {
    return tone->last_frame - tone->first_frame + 1;
}

/* A window centred on the start of a note holds half of it, so the start is where the level passes half the
 * amplitude of the attack's top. */
static double start_time(const sounding_tone *tone) {
    const double *levels = tone->attack_levels;
    size_t count = WB_MIN(frames_of(tone), (size_t)ATTACK_FRAMES);
    double half_level = -INFINITY;
    for (size_t i = 0; i < count; i++)
        half_level = fmax(half_level, levels[i] - HALF_AMPLITUDE_DB);
    size_t reached = 0;
    while (reached + 1 < count && levels[reached] < half_level)
        reached++;
    double frames_early = 0;
    if (reached > 0)
        frames_early = (levels[reached] - half_level) / (levels[reached] - levels[reached - 1]);
    return ((double)(tone->first_frame + reached) - frames_early) / WB_SLOW_RATE;
}

static void end_tone(wb_tone_tracker *tracker, const sounding_tone *tone) {
    if (frames_of(tone) < SHORTEST_FRAMES || tone->prominence <= 0)
        return;
    double start = wb_snap_to_onset(tracker->onsets, start_time(tone), WB_SAME_START_SECONDS);
    double duration = fmax((double)tone->last_frame / WB_SLOW_RATE - start, 1.0 / WB_SLOW_RATE);
    double worth = fmin(1, BRIEFEST_WORTH + duration * WORTH_PER_SECOND);
    wb_peak peak = {
        .time = wb_round(start, WB_TIME_STEPS),
        .duration = wb_round(duration, DURATION_STEPS),
        .frequency = wb_round(wb_band_frequency(tone->mean_band), FREQUENCY_STEPS),
        .strength = tone->prominence / STRONGEST_DB * worth,
    };
    WB_PUSH(&tracker->peaks, peak);
}

/* A cell is wider than SAME_TONE_BANDS, so a point's tone is in its own cell or next to it. */
static size_t cell_of(double band) {
    return 1 + (size_t)(int)wb_clamp(band, 0, WB_SPECTRUM_BANDS - 1) / 2;
}

/* Among the tones that have no point in this frame yet, of which it is then no longer one. NULL if none is
 * near enough. */
static sounding_tone *take_nearest_tone(wb_tone_tracker *tracker, const wb_tone_point *point) {
    const uint64_t *cell = &tracker->waiting[cell_of(point->band)];
    sounding_tone *nearest = NULL;
    double nearest_distance = SAME_TONE_BANDS;
    for (uint64_t near = cell[-1] | cell[0] | cell[1]; near; near &= near - 1) {
        sounding_tone *tone = &tracker->sounding.items[__builtin_ctzll(near)];
        double distance = fabs(tone->band - point->band);
        if (distance < nearest_distance) {
            nearest = tone;
            nearest_distance = distance;
        }
    }
    if (nearest)
        tracker->waiting[cell_of(nearest->band)] &=
            ~(UINT64_C(1) << (size_t)(nearest - tracker->sounding.items));
    return nearest;
}

static bool starts_new_note(const sounding_tone *tone, const wb_tone_point *point) {
    bool has_decayed = tone->dip_level < tone->top_level - DECAYED_DB;
    bool struck_again = has_decayed && point->level > tone->dip_level + STRUCK_AGAIN_DB;
    return struck_again || fabs(tone->mean_band - point->band) > NEW_NOTE_BANDS;
}

static sounding_tone new_tone(const wb_tone_point *point) {
    return (sounding_tone){
        .first_frame = point->frame,
        .last_frame = point->frame,
        .mean_band = point->band,
        .top_level = point->level,
        .dip_level = point->level,
        .prominence = point->prominence,
    };
}

static void extend_tone(sounding_tone *tone, const wb_tone_point *point) {
    assert(tone->last_frame <= point->frame);
    /* Frames that the tone missed take this level too. */
    size_t first_new = WB_MIN(tone->last_frame + 1, point->frame) - tone->first_frame;
    size_t last_new = point->frame - tone->first_frame;
    for (size_t i = first_new; i <= last_new && i < ATTACK_FRAMES; i++)
        tone->attack_levels[i] = point->level;

    double power = exp2(point->level / DB_PER_DOUBLED_POWER);
    tone->total_power += power;
    tone->mean_band += (point->band - tone->mean_band) * power / tone->total_power;
    if (point->level > tone->top_level) {
        tone->top_level = point->level;
        tone->dip_level = point->level;
    } else if (point->level < tone->dip_level) {
        tone->dip_level = point->level;
    }
    tone->prominence = fmax(tone->prominence, point->prominence);
    tone->band = point->band;
    tone->last_frame = point->frame;
}

void wb_tone_tracker_add(wb_tone_tracker *tracker, const wb_tone_point *point) {
    sounding_tone *tone = take_nearest_tone(tracker, point);
    if (!tone) {
        WB_PUSH(&tracker->sounding, new_tone(point));
        tone = WB_LAST(&tracker->sounding);
    } else if (starts_new_note(tone, point)) {
        end_tone(tracker, tone);
        *tone = new_tone(point);
    }
    extend_tone(tone, point);
}

void wb_tone_tracker_advance(wb_tone_tracker *tracker, size_t frame) {
    size_t kept = 0;
    memset(tracker->waiting, 0, sizeof tracker->waiting);
    WB_EACH (tone, &tracker->sounding) {
        if (frame - tone->last_frame > LONGEST_GAP_FRAMES) {
            end_tone(tracker, tone);
        } else {
            tracker->waiting[cell_of(tone->band)] |= UINT64_C(1) << kept;
            tracker->sounding.items[kept] = *tone;
            kept++;
        }
    }
    tracker->sounding.count = kept;
}

wb_peak_list wb_tone_tracker_finish(wb_tone_tracker *tracker) {
    WB_EACH (tone, &tracker->sounding)
        end_tone(tracker, tone);
    WB_CLEAR(&tracker->sounding);
    return tracker->peaks;
}

void wb_tone_tracker_free(wb_tone_tracker *tracker) {
    WB_CLEAR(&tracker->sounding);
    WB_CLEAR(&tracker->peaks);
}

/* Their order counts too, since it settles which of two equally near tones takes a point. */
bool wb_same_tones_sound(const wb_tone_tracker *a, const wb_tone_tracker *b) {
    if (a->sounding.count != b->sounding.count)
        return false;
    size_t size = a->sounding.count * sizeof(sounding_tone);
    return size == 0 || memcmp(a->sounding.items, b->sounding.items, size) == 0;
}

void wb_tone_tracker_skip_to(wb_tone_tracker *tracker, const wb_tone_tracker *ahead, size_t peak_count) {
    assert(peak_count <= ahead->peaks.count);
    for (size_t i = peak_count; i < ahead->peaks.count; i++)
        WB_PUSH(&tracker->peaks, ahead->peaks.items[i]);
    tracker->sounding.count = 0;
    WB_EACH (tone, &ahead->sounding)
        WB_PUSH(&tracker->sounding, *tone);
}
