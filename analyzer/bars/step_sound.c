/* The counter was trained on exactly these numbers, so changing one needs new weights. */
#include "analyzer/bars/step_sound.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "analyzer/signal/vector.h"
#include "base/numbers.h"

/* From a byte of the spectrum to tens of decibels. */
#define LEVEL_SCALE (WB_SPECTRUM_STEP_DB / 10)

enum {
    BANDS = WB_SPECTRUM_BANDS,
    RANGE_LEVELS = 130, /* 65 dB: under the ceiling by more, all is equally quiet */
    FIRST_TONE_BAND = 16,
    FIRST_CHORD_BAND = 70,
    END_CHORD_BAND = 190,
    END_BASS_BAND = 84,
    NEIGHBOUR_BANDS = 12, /* each way; a bass note's own peak is nearly this wide */
    /* The window is 93 ms long, so a sound shows for two frames before it starts. */
    WINDOW_REACH_FRAMES = 2,
};

/* The first and the last whole frame stand for those beyond them. */
static const uint8_t *levels_at(const wb_spectrum *spectrum, long frame) {
    size_t index = (size_t)WB_MAX(frame, 1);
    return spectrum->items[WB_MIN(index, spectrum->count - 1)].levels;
}

WB_VECTORISED static void add_levels(const uint8_t *restrict levels, int floor_level, int *restrict sums) {
    for (size_t band = 0; band < BANDS; band++)
        sums[band] += WB_MAX(levels[band] - floor_level, 0);
}

static void measure_mean_levels(const wb_spectrum *spectrum, int floor_level, wb_step step, float *means) {
    long first = lround(step.start * WB_SLOW_RATE) + 1;
    long last = WB_MAX(lround(step.end * WB_SLOW_RATE) - WINDOW_REACH_FRAMES, first);
    int sums[BANDS] = {0};
    for (long frame = first; frame <= last; frame++)
        add_levels(levels_at(spectrum, frame), floor_level, sums);
    float scale = LEVEL_SCALE / (float)(last - first + 1);
    for (size_t band = 0; band < BANDS; band++)
        means[band] = scale * (float)sums[band];
}

WB_VECTORISED static void measure_attack(const wb_spectrum *spectrum, int floor_level, double time,
                                         size_t group_count, float *groups) {
    long frame = lround(time * WB_SLOW_RATE);
    const uint8_t *before = levels_at(spectrum, frame - WINDOW_REACH_FRAMES - 1);
    const uint8_t *early = levels_at(spectrum, frame + 1);
    const uint8_t *late = levels_at(spectrum, frame + WINDOW_REACH_FRAMES);
    int rises[BANDS];
    for (size_t band = 0; band < BANDS; band++) {
        int rise = WB_MAX(early[band], late[band]) - WB_MAX(before[band], floor_level);
        rises[band] = WB_MAX(rise, 0);
    }
    size_t width = BANDS / group_count;
    for (size_t group = 0; group < group_count; group++) {
        int sum = 0;
        for (size_t band = group * width; band < (group + 1) * width; band++)
            sum += rises[band];
        groups[group] = LEVEL_SCALE * (float)sum / (float)width;
    }
}

/* A tone also counts by its level, so that the ripple of a quiet range makes none. */
static void measure_tones(const float *means, wb_step_sound *sound) {
    float sums_below[BANDS + 1] = {0};
    for (size_t band = 0; band < BANDS; band++)
        sums_below[band + 1] = sums_below[band] + means[band];
    for (size_t i = 0; i < WB_STEP_TONES; i++) {
        size_t band = FIRST_TONE_BAND + i;
        float around = sums_below[band + NEIGHBOUR_BANDS + 1] - sums_below[band - NEIGHBOUR_BANDS];
        float excess = means[band] - around / (2 * NEIGHBOUR_BANDS + 1);
        sound->tones[i] = WB_MAX(excess, 0.0F) * means[band];
    }
    for (size_t band = FIRST_TONE_BAND; band < END_BASS_BAND; band++)
        sound->bass[band % WB_BANDS_PER_OCTAVE] += sound->tones[band - FIRST_TONE_BAND] * means[band];
    for (size_t band = FIRST_CHORD_BAND; band < END_CHORD_BAND; band++)
        sound->chord[band % WB_BANDS_PER_OCTAVE] += sound->tones[band - FIRST_TONE_BAND];
}

void wb_measure_step(const wb_spectrum *spectrum, int ceiling, wb_step step, wb_step_sound *sound) {
    assert(spectrum->count > 0);
    int floor_level = ceiling - RANGE_LEVELS;
    float means[BANDS];
    measure_mean_levels(spectrum, floor_level, step, means);
    measure_tones(means, sound);
    const size_t bands_per_timbre = BANDS / WB_STEP_TIMBRES;
    for (size_t band = 0; band < BANDS; band++)
        sound->timbre[band / bands_per_timbre] += means[band] / (float)bands_per_timbre;
    measure_attack(spectrum, floor_level, step.start, WB_STEP_TIMBRES, sound->attack);
    measure_attack(spectrum, floor_level, (step.start + step.end) / 2, WB_STEP_LATE_ATTACKS,
                   sound->late_attack);
}
