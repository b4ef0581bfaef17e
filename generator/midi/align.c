/* Every pair of a note and an onset votes for the shift between them. Music repeats, so many shifts get
 * votes, but only the true one gets them from the first bar to the last and from the right drums. */
#include "base/numbers.h"
#include "base/statistics.h"
#include "generator/midi/midi.h"

#define FARTHEST_SHIFT 40.0
#define NEARNESS 0.001 /* of a shift's score is lost for each second of it */
#define BIN_SECONDS 0.01
#define TOGETHER_SECONDS 0.025
#define LEAST_LIFT 0.3    /* how far from chance toward all of them the matched share must be */
#define LEAST_ON_GRID 0.7 /* of the notes */
#define ON_GRID_SECONDS 0.015
#define SHORTEST_BEAT 0.1

enum { BINS = 2 * 4000 + 1 };

/* Notes that start together. */
typedef struct {
    double time, weight;
    bool drums[WB_DRUM_KINDS];
} chord;

typedef WB_LIST(chord) chord_list;

static void list_chords(const wb_midi *midi, chord_list *chords) {
    WB_EACH (note, &midi->notes) {
        if (!chords->count || note->time - chords->items[chords->count - 1].time > TOGETHER_SECONDS)
            WB_PUSH(chords, (chord){.time = note->time});
        chord *last = &chords->items[chords->count - 1];
        last->weight += note->velocity / 127.0;
        last->drums[WB_DRUM_KICK] |= note->drum && (note->pitch == 35 || note->pitch == 36);
        last->drums[WB_DRUM_SNARE] |= note->drum && note->pitch >= 38 && note->pitch <= 40;
    }
}

static double best_shift(const chord_list *chords, const wb_onset_list *onsets, double duration) {
    double *votes = WB_NEW(double, BINS), most = 0, shift = 0;
    WB_EACH (notes, chords)
        for (size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, notes->time - FARTHEST_SHIFT);
             i < onsets->count && onsets->items[i].time < notes->time + FARTHEST_SHIFT; i++) {
            const wb_onset *onset = &onsets->items[i];
            double vote = sqrt(notes->weight * onset->strength);
            for (int drum = WB_DRUM_KICK; drum <= WB_DRUM_SNARE; drum++)
                vote += notes->drums[drum] && onset->drums[drum] ? 0.5 : 0;
            votes[(size_t)round((onset->time - notes->time + FARTHEST_SHIFT) / BIN_SECONDS)] += vote;
        }
    /* Part of the way to a correlation, or a busier verse would outvote the right one. Of two that are alike,
     * the nearer wins. */
    double *before = WB_NEW(double, chords->count + 1);
    for (size_t i = 0; i < chords->count; i++)
        before[i + 1] = before[i] + chords->items[i].weight;
    double length = chords->count ? chords->items[chords->count - 1].time + 1 : 1;
    double usual = before[chords->count] * fmin(duration / length, 1);
    for (size_t bin = 1; bin + 1 < BINS; bin++) {
        double trial = (double)bin * BIN_SECONDS - FARTHEST_SHIFT;
        double inside = before[WB_FIRST_FROM(chords->items, chords->count, time, duration - trial)] -
                        before[WB_FIRST_FROM(chords->items, chords->count, time, -trial)];
        double score = (votes[bin - 1] + 1.01 * votes[bin] + votes[bin + 1]) / sqrt(inside + usual) *
                       (1 - NEARNESS * fabs(trial));
        if (score > most)
            most = score, shift = trial;
    }
    free(before);
    free(votes);
    return shift;
}

/* How late each onset is for the chord that it meets at this shift. */
static void measure_lateness(const chord_list *chords, const wb_onset_list *onsets, double shift,
                             wb_doubles *lateness) {
    WB_EACH (notes, chords) {
        size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, notes->time + shift - TOGETHER_SECONDS);
        if (i < onsets->count && onsets->items[i].time <= notes->time + shift + TOGETHER_SECONDS)
            WB_PUSH(lateness, onsets->items[i].time - notes->time - shift);
    }
}

static bool played_to_grid(const chord_list *chords, const wb_beat_list *beats) {
    double on_grid = 0, total = 0;
    for (size_t i = 1; i < beats->count; i++)
        if (beats->items[i].time - beats->items[i - 1].time < SHORTEST_BEAT)
            return false;
    WB_EACH (notes, chords) {
        size_t next = WB_MAX(WB_FIRST_FROM(beats->items, beats->count, time, notes->time), 1);
        total += notes->weight;
        if (next >= beats->count)
            continue;
        double length = beats->items[next].time - beats->items[next - 1].time;
        double share = (notes->time - beats->items[next - 1].time) / length;
        double away = fmin(fabs(share - wb_round(share, 4)), fabs(share - wb_round(share, 3)));
        on_grid += away * length <= fmin(ON_GRID_SECONDS, length / 30) ? notes->weight : 0;
    }
    return on_grid >= LEAST_ON_GRID * total;
}

wb_midi_fit wb_midi_align(wb_midi *midi, const wb_analysis *analysis) {
    chord_list chords = {0};
    wb_doubles lateness = {0};
    list_chords(midi, &chords);
    wb_midi_fit fit = {.shift = best_shift(&chords, &analysis->onsets, analysis->track.duration)};
    measure_lateness(&chords, &analysis->onsets, fit.shift, &lateness);
    fit.shift = wb_round(fit.shift + wb_quantile(lateness.items, lateness.count, 0.5), WB_TIME_STEPS);
    /* A file may hold one part of the mix, or notes too soft to hear, so the sparser side is judged. */
    size_t sparser = WB_MAX(WB_MIN(chords.count, analysis->onsets.count), 1);
    double denser = (double)WB_MAX(chords.count, analysis->onsets.count);
    double chance = fmin(denser * 2 * TOGETHER_SECONDS / fmax(analysis->track.duration, 1), 0.9);
    fit.matches =
        lateness.count >= 4 && (double)lateness.count / (double)sparser >= wb_mix(chance, 1, LEAST_LIFT);
    fit.grid_fits = fit.matches && played_to_grid(&chords, &midi->beats);
    fit.shift = fit.matches ? fit.shift : 0;
    WB_EACH (note, &midi->notes)
        note->time = wb_round(note->time + fit.shift, WB_TIME_STEPS);
    WB_EACH (beat, &midi->beats)
        beat->time = wb_round(beat->time + fit.shift, WB_TIME_STEPS);
    free(chords.items);
    free(lateness.items);
    return fit;
}
