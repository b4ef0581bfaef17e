/* Finds how far a MIDI file must be shifted in time to meet its recording.
 *
 * Every pair of a chord and an onset votes for the shift between them. Music repeats, so many shifts get
 * votes, but only the true one gets them from the first bar to the last and from the right drums. An even
 * rhythm fits as well a beat away, so the notes' pitches have a say. The winner is refined by the median
 * lateness of the onsets that it meets, and believed only if it meets clearly more than chance.
 *
 * Levels were shaped on the shifts that release 1 found, so its analyses are aligned as it did: by rhythm
 * alone, with every chord of the file counted, and with no sixths of a beat. */
#include <assert.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "generator/midi/midi.h"

/* Seconds. A wider search allows a longer count-in or cut intro, and offers more false matches. */
#define FARTHEST_SHIFT 40.0
#define BIN_SECONDS 0.01      /* the width of a bin of votes; the median lateness gives the rest */
enum { BINS = 2 * 4000 + 1 }; /* FARTHEST_SHIFT / BIN_SECONDS to each side of no shift */

#define TOGETHER_SECONDS 0.025 /* sounds that start this close are taken as one */
#define SAME_DRUM_VOTE 0.5     /* added for a kick or a snare that the chord and the onset both have */
#define MIDDLE_BIN_WEIGHT 1.01 /* a bin is scored with its two neighbours, and this breaks their tie */
/* The share of a score that is lost, so that of two equal shifts the nearer wins. */
#define PENALTY_PER_SECOND 0.001

/* A shift's score grows by up to this share as the notes meet peaks of their own pitch. It must outweigh the
 * few percent between shifts of an even rhythm, and yet leave a rhythm that plainly fits better to win. */
#define PITCH_BONUS 0.5
enum { PEAK_REACH_BINS = 5 }; /* to each side: a peak is timed less exactly than an onset */
#define SEMITONE_RATIO 1.0594630943592953
#define LOWEST_C_EDGE_HERTZ 7.943 /* a quarter tone under MIDI's note 0 */
enum { PITCH_CLASSES = 12 };

/* What it takes to believe a shift. */
enum { FEWEST_MATCHES = 4 };
#define LEAST_LIFT 0.3     /* the matched share must be this far along the way from chance to 1 */
#define HIGHEST_CHANCE 0.9 /* so that dense music is not asked for a perfect match */

/* What it takes to believe the tempo map. A live take that was recorded with no click has one that
 * is false. */
#define LEAST_SHARE_ON_GRID 0.7
#define ON_GRID_SECONDS 0.015
#define ON_GRID_PARTS_OF_BEAT 30  /* one such part is the limit if it is less, as in a fast beat */
#define SHORTEST_BEAT_SECONDS 0.1 /* 600 BPM, which is past any tempo that the analyzer gives */

#define HIGHEST_VELOCITY 127.0

/* General MIDI's percussion keys. */
enum { ACOUSTIC_BASS_DRUM = 35, BASS_DRUM = 36, ACOUSTIC_SNARE = 38, ELECTRIC_SNARE = 40 };

/* Notes that start together. */
typedef struct {
    double time;
    double weight; /* 1 for each note at full velocity */
    bool drums[WB_DRUM_KINDS];
    bool pitch_classes[PITCH_CLASSES];
} midi_chord;

typedef WB_LIST(midi_chord) midi_chords;

static midi_chords group_into_chords(const wb_midi *midi) {
    midi_chords chords = {0};
    WB_EACH (note, &midi->notes) {
        if (!chords.count || note->time - WB_LAST(&chords)->time > TOGETHER_SECONDS)
            WB_PUSH(&chords, (midi_chord){.time = note->time});
        midi_chord *chord = WB_LAST(&chords);
        chord->weight += note->velocity / HIGHEST_VELOCITY;
        if (!note->drum) {
            chord->pitch_classes[note->pitch % PITCH_CLASSES] = true;
            continue;
        }
        if (note->pitch == ACOUSTIC_BASS_DRUM || note->pitch == BASS_DRUM)
            chord->drums[WB_DRUM_KICK] = true;
        if (note->pitch >= ACOUSTIC_SNARE && note->pitch <= ELECTRIC_SNARE) /* the hand clap lies between */
            chord->drums[WB_DRUM_SNARE] = true;
    }
    return chords;
}

static size_t first_onset_from(const wb_onset_list *onsets, double time) {
    return WB_FIRST_FROM(onsets->items, onsets->count, time, time);
}

static size_t first_chord_from(const midi_chords *chords, double time) {
    return WB_FIRST_FROM(chords->items, chords->count, time, time);
}

static double shift_of(size_t bin) {
    return (double)bin * BIN_SECONDS - FARTHEST_SHIFT;
}

static size_t bin_of(double shift) {
    long bin = lround((shift + FARTHEST_SHIFT) / BIN_SECONDS);
    assert(bin >= 0 && bin < BINS);
    return (size_t)bin;
}

static double vote_of(const midi_chord *chord, const wb_onset *onset) {
    double vote = sqrt(chord->weight * onset->strength);
    for (int drum = WB_DRUM_KICK; drum <= WB_DRUM_SNARE; drum++)
        if (chord->drums[drum] && onset->drums[drum])
            vote += SAME_DRUM_VOTE;
    return vote;
}

/* The caller frees the BINS sums. */
static double *count_votes(const midi_chords *chords, const wb_onset_list *onsets) {
    double *votes = WB_NEW(double, BINS);
    WB_EACH (chord, chords) {
        size_t first = first_onset_from(onsets, chord->time - FARTHEST_SHIFT);
        size_t end = first_onset_from(onsets, chord->time + FARTHEST_SHIFT);
        for (size_t i = first; i < end; i++) {
            const wb_onset *onset = &onsets->items[i];
            votes[bin_of(onset->time - chord->time)] += vote_of(chord, onset);
        }
    }
    return votes;
}

/* A shift's votes are divided by the root of the weight of the chords that it puts inside the track, as in a
 * correlation, or a busier verse would outvote the right one. Adding the weight that is expected there keeps
 * a shift that puts few chords inside from winning by that alone. The caller frees the BINS scores. */
static double *score_rhythm(const midi_chords *chords, const wb_onset_list *onsets, double duration) {
    double *votes = count_votes(chords, onsets);
    double *weight_before = WB_NEW(double, chords->count + 1);
    for (size_t i = 0; i < chords->count; i++)
        weight_before[i + 1] = weight_before[i] + chords->items[i].weight;
    double midi_seconds = chords->count ? WB_LAST(chords)->time + 1 : 1;
    double expected_weight = weight_before[chords->count] * fmin(duration / midi_seconds, 1);

    double *scores = WB_NEW(double, BINS);
    for (size_t bin = 1; bin + 1 < BINS; bin++) {
        double shift = shift_of(bin);
        double weight_inside = weight_before[first_chord_from(chords, duration - shift)] -
                               weight_before[first_chord_from(chords, -shift)];
        double nearby_votes = votes[bin - 1] + MIDDLE_BIN_WEIGHT * votes[bin] + votes[bin + 1];
        double nearness = 1 - PENALTY_PER_SECOND * fabs(shift);
        scores[bin] = nearby_votes / sqrt(weight_inside + expected_weight) * nearness;
    }
    wb_free(weight_before);
    wb_free(votes);
    return scores;
}

/* C is 0. It steps up the scale, since a logarithm's last bit differs between machines. */
static int pitch_class_of(double frequency) {
    double edge = LOWEST_C_EDGE_HERTZ;
    while (edge * 2 <= frequency)
        edge *= 2;
    int pitch_class = 0;
    while (pitch_class + 1 < PITCH_CLASSES && edge * SEMITONE_RATIO <= frequency) {
        edge *= SEMITONE_RATIO;
        pitch_class++;
    }
    return pitch_class;
}

/* At one shift, how many peaks start with a note that is so many semitones below them, in any octave. */
typedef struct {
    size_t peaks[PITCH_CLASSES];
} interval_counts;

static void count_intervals_to(int peak_class, const midi_chord *chord, interval_counts *counts) {
    for (int note_class = 0; note_class < PITCH_CLASSES; note_class++)
        if (chord->pitch_classes[note_class])
            counts->peaks[(peak_class - note_class + PITCH_CLASSES) % PITCH_CLASSES]++;
}

/* The caller frees the BINS counts. */
static interval_counts *count_intervals(const midi_chords *chords, const wb_peak_list *peaks) {
    interval_counts *counts = WB_NEW(interval_counts, BINS);
    WB_EACH (peak, peaks) {
        int peak_class = pitch_class_of(peak->frequency);
        size_t end = first_chord_from(chords, peak->time + FARTHEST_SHIFT);
        for (size_t i = first_chord_from(chords, peak->time - FARTHEST_SHIFT); i < end; i++) {
            const midi_chord *chord = &chords->items[i];
            count_intervals_to(peak_class, chord, &counts[bin_of(peak->time - chord->time)]);
        }
    }
    return counts;
}

/* The file may be in another key than its recording, so the commonest interval is the one that is in tune. */
static double share_in_tune(const interval_counts *counts, size_t bin, size_t peak_count) {
    size_t first = bin - WB_MIN(bin, (size_t)PEAK_REACH_BINS);
    size_t in_tune = 0;
    for (int interval = 0; interval < PITCH_CLASSES; interval++) {
        size_t sum = 0;
        for (size_t i = first; i <= bin + PEAK_REACH_BINS && i < BINS; i++)
            sum += counts[i].peaks[interval];
        in_tune = WB_MAX(in_tune, sum);
    }
    return in_tune ? fmin((double)in_tune / (double)peak_count, 1) : 0;
}

/* Pitches choose between the summits of the rhythm's scores, and do not move them. */
static double find_best_shift(const midi_chords *chords, const wb_analysis *analysis) {
    double *scores = score_rhythm(chords, &analysis->onsets, analysis->track.duration);
    interval_counts *intervals = count_intervals(chords, &analysis->peaks);
    double pitch_bonus = wb_is_from_release_1(analysis) ? 0 : PITCH_BONUS;
    double best_score = 0;
    double best_shift = 0;
    for (size_t bin = 1; bin + 1 < BINS; bin++) {
        bool is_summit = scores[bin] > scores[bin - 1] && scores[bin] >= scores[bin + 1];
        if (!is_summit)
            continue;
        double score = scores[bin] * (1 + pitch_bonus * share_in_tune(intervals, bin, analysis->peaks.count));
        if (score > best_score) {
            best_score = score;
            best_shift = shift_of(bin);
        }
    }
    wb_free(intervals);
    wb_free(scores);
    return best_shift;
}

/* For each chord that meets an onset at this shift, how late that onset is. The caller clears the list. */
static wb_doubles measure_lateness(const midi_chords *chords, const wb_onset_list *onsets, double shift) {
    wb_doubles lateness = {0};
    WB_EACH (chord, chords) {
        double time = chord->time + shift;
        size_t next = first_onset_from(onsets, time - TOGETHER_SECONDS);
        if (next < onsets->count && onsets->items[next].time <= time + TOGETHER_SECONDS)
            WB_PUSH(&lateness, onsets->items[next].time - chord->time - shift);
    }
    return lateness;
}

/* A file may hold one part of the mix, or notes too soft to hear, so the sparser side is judged. */
static bool is_better_than_chance(size_t match_count, size_t chord_count, const wb_analysis *analysis) {
    size_t sparser_count = WB_MIN(chord_count, analysis->onsets.count);
    size_t denser_count = WB_MAX(chord_count, analysis->onsets.count);
    if (match_count < FEWEST_MATCHES)
        return false;
    assert(sparser_count > 0);
    double covered_seconds = (double)denser_count * 2 * TOGETHER_SECONDS;
    double chance = fmin(covered_seconds / fmax(analysis->track.duration, 1), HIGHEST_CHANCE);
    return (double)match_count / (double)sparser_count >= wb_mix(chance, 1, LEAST_LIFT);
}

/* Whether a time is on a quarter or a third of a beat, or in compound time on a sixth. */
static bool is_on_grid(double time, const wb_beat_list *beats, bool compound) {
    size_t next = WB_FIRST_FROM(beats->items, beats->count, time, time);
    next = WB_MAX(next, 1);
    if (next >= beats->count)
        return false;
    double beat_start = beats->items[next - 1].time;
    double beat_seconds = beats->items[next].time - beat_start;
    double share = (time - beat_start) / beat_seconds;
    double triple_parts = compound ? 6 : 3;
    double beats_off = fmin(fabs(share - wb_round(share, 4)), fabs(share - wb_round(share, triple_parts)));
    return beats_off * beat_seconds <= fmin(ON_GRID_SECONDS, beat_seconds / ON_GRID_PARTS_OF_BEAT);
}

static bool was_played_to_grid(const midi_chords *chords, const wb_beat_list *beats, bool compound) {
    for (size_t i = 1; i < beats->count; i++)
        if (beats->items[i].time - beats->items[i - 1].time < SHORTEST_BEAT_SECONDS)
            return false;
    double weight_on_grid = 0;
    double total_weight = 0;
    WB_EACH (chord, chords) {
        total_weight += chord->weight;
        if (is_on_grid(chord->time, beats, compound))
            weight_on_grid += chord->weight;
    }
    return weight_on_grid >= LEAST_SHARE_ON_GRID * total_weight;
}

wb_midi_fit wb_midi_align(wb_midi *midi, const wb_analysis *analysis) {
    midi_chords chords = group_into_chords(midi);
    double rough_shift = find_best_shift(&chords, analysis);
    wb_doubles lateness = measure_lateness(&chords, &analysis->onsets, rough_shift);

    size_t chords_in_track = first_chord_from(&chords, analysis->track.duration - rough_shift) -
                             first_chord_from(&chords, -rough_shift);
    size_t chord_count =
        wb_is_from_release_1(analysis) ? chords.count : WB_MAX(chords_in_track, lateness.count);
    wb_midi_fit fit = {.matches = is_better_than_chance(lateness.count, chord_count, analysis)};
    if (fit.matches) {
        double median_lateness = wb_quantile(lateness.items, lateness.count, 0.5);
        fit.shift = wb_round(rough_shift + median_lateness, WB_TIME_STEPS);
        fit.grid_fits =
            was_played_to_grid(&chords, &midi->beats, midi->compound && !wb_is_from_release_1(analysis));
    }
    WB_EACH (note, &midi->notes)
        note->time = wb_round(note->time + fit.shift, WB_TIME_STEPS);
    WB_EACH (beat, &midi->beats)
        beat->time = wb_round(beat->time + fit.shift, WB_TIME_STEPS);
    WB_CLEAR(&chords);
    WB_CLEAR(&lateness);
    return fit;
}
