#include "generator/edit/fingerprint.h"

#include <assert.h>

#include "base/numbers.h"
#include "generator/select/music.h"

/* What each difference adds to the distance between two beats. The squared distance between unit vectors that
 * share nothing is 2, so such beats are a little over 1 apart. */
#define CHROMA_WEIGHT 0.35
#define RHYTHM_WEIGHT 0.25
#define INTENSITY_WEIGHT 0.5

#define SQUARED_LENGTH_FLOOR 1e-3 /* keeps a nearly silent beat from being scaled up to a full one */
#define END_MARGIN_BEATS 1e-3     /* keeps a position that is clamped to the end inside the last beat */
#define CONCERT_A_HZ 440

enum {
    MOST_BEATS = 30000,                /* aligning takes time and memory in the square of this */
    TAIL_BEATS = 2 * WB_LONGEST_METER, /* past the end, so that a last bar that is cut short fits whole */
    SEMITONE_OFFSET =
        100 * WB_CHROMA_SIZE, /* whole octaves, which make any tone's count of semitones positive */
};

/* A time in beats from the start of the fingerprint. */
static double position_of(const wb_mix_fingerprint *fingerprint, const wb_grid *grid, double time) {
    return wb_grid_beats(grid, time) - (double)fingerprint->first_beat;
}

static double last_position(const wb_mix_fingerprint *fingerprint) {
    return (double)fingerprint->count - END_MARGIN_BEATS;
}

/* An onset goes to the nearest slot. */
static void add_onset(wb_mix_fingerprint *fingerprint, const wb_grid *grid, const wb_onset *onset) {
    double position = position_of(fingerprint, grid, onset->time) + 0.5 / WB_RHYTHM_SLOTS;
    long slot = (long)(wb_clamp(position, 0, last_position(fingerprint)) * WB_RHYTHM_SLOTS);
    assert(slot >= 0 && slot / WB_RHYTHM_SLOTS < fingerprint->count);
    wb_beat_fingerprint *beat = &fingerprint->beats[slot / WB_RHYTHM_SLOTS];
    double *strengths = &beat->rhythm[slot % WB_RHYTHM_SLOTS * WB_RHYTHM_SLOT_SIZE];
    for (int drum = 0; drum < WB_DRUM_KINDS; drum++)
        if (onset->drums[drum])
            strengths[drum] += onset->strength;
    strengths[WB_DRUM_KINDS] += onset->strength;
}

/* A tone counts in each beat by how much of that beat it lasts. */
static void add_tone(wb_mix_fingerprint *fingerprint, const wb_grid *grid, const wb_peak *peak) {
    double start = position_of(fingerprint, grid, peak->time);
    double end = position_of(fingerprint, grid, peak->time + peak->duration);
    double last = last_position(fingerprint);
    double semitones = WB_CHROMA_SIZE * wb_octaves(peak->frequency / CONCERT_A_HZ);
    long pitch_class = lround(semitones + SEMITONE_OFFSET) % WB_CHROMA_SIZE;
    for (long beat = (long)wb_clamp(start, 0, last); (double)beat < fmin(end, last); beat++) {
        double overlap = fmin(end, (double)beat + 1) - fmax(start, (double)beat);
        fingerprint->beats[beat].chroma[pitch_class] += peak->strength * overlap;
    }
}

static void normalise(double *vector, size_t size) {
    double squared_length = SQUARED_LENGTH_FLOOR;
    for (size_t i = 0; i < size; i++)
        squared_length += vector[i] * vector[i];
    for (size_t i = 0; i < size; i++)
        vector[i] /= sqrt(squared_length);
}

wb_mix_fingerprint wb_fingerprint_mix(const wb_analysis *analysis, const wb_grid *grid) {
    int first_bar = wb_grid_position(grid, wb_grid_beats(grid, 0)).bar - 1;
    wb_mix_fingerprint fingerprint = {.first_beat = lround(wb_grid_bar_start(grid, first_bar))};
    double track_end = position_of(&fingerprint, grid, analysis->track.duration);
    fingerprint.count = (long)wb_clamp(track_end + TAIL_BEATS, 1, MOST_BEATS);
    fingerprint.beats = WB_NEW(wb_beat_fingerprint, (size_t)fingerprint.count);

    WB_EACH (onset, &analysis->onsets)
        add_onset(&fingerprint, grid, onset);
    WB_EACH (peak, &analysis->peaks)
        add_tone(&fingerprint, grid, peak);
    for (long i = 0; i < fingerprint.count; i++) {
        wb_beat_fingerprint *beat = &fingerprint.beats[i];
        normalise(beat->chroma, WB_CHROMA_SIZE);
        normalise(beat->rhythm, WB_RHYTHM_SIZE);
        double middle_seconds = wb_grid_seconds(grid, (double)(fingerprint.first_beat + i) + 0.5);
        beat->intensity = wb_analysis_intensity(analysis, middle_seconds);
    }
    return fingerprint;
}

double wb_fingerprint_similarity(const wb_beat_fingerprint *a, const wb_beat_fingerprint *b, long count) {
    assert(count > 0);
    double distance = 0;
    for (long beat = 0; beat < count; beat++) {
        for (int i = 0; i < WB_CHROMA_SIZE; i++) {
            double difference = a[beat].chroma[i] - b[beat].chroma[i];
            distance += CHROMA_WEIGHT * difference * difference;
        }
        for (int i = 0; i < WB_RHYTHM_SIZE; i++) {
            double difference = a[beat].rhythm[i] - b[beat].rhythm[i];
            distance += RHYTHM_WEIGHT * difference * difference;
        }
        distance += INTENSITY_WEIGHT * fabs(a[beat].intensity - b[beat].intensity);
    }
    return 1 - distance / (double)count;
}
