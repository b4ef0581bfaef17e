/* Sequence alignment with affine gaps (Gotoh 1982): whole old bars against new beats, compared by their
 * pitch classes, their drums and their intensity. */
#include "generator/edit/align.h"

#include "base/numbers.h"
#include "generator/music.h"

#define BREAK_EVEN 0.45 /* a bar this alike is as well left out */
#define GAP_COST 0.5
#define BAR_LINE_BONUS 0.05
#define NUDGE_BIN_SECONDS 0.01

enum {
    CLASSES = 12,
    SLOTS = 4,
    KINDS = WB_DRUM_KINDS + 1,
    RHYTHM = SLOTS * KINDS,
    NUDGE_BINS = 40,
    MOST_BEATS = 30000
};
enum { MATCHED, IN_A_GAP };
enum { FROM_MATCH, FROM_SKIPPED_BEAT, FROM_LOST_BAR };

typedef struct {
    double pitches[CLASSES], rhythm[RHYTHM], intensity;
} beat_sketch;

typedef struct {
    beat_sketch *beats;
    long first, count; /* item 0 is beat `first` of the grid */
} sketches;

static void normalise(double *values, size_t count) {
    double sum = 1e-3;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * values[i];
    for (size_t i = 0; i < count; i++)
        values[i] /= sqrt(sum);
}

static sketches sketch(const wb_mix_heard *mix) {
    const wb_analysis *analysis = mix->analysis;
    const wb_grid *grid = &mix->grid;
    sketches result = {
        .first = lround(wb_grid_bar_start(grid, wb_grid_position(grid, wb_grid_beats(grid, 0)).bar - 1))};
    result.count = (long)wb_clamp(wb_grid_beats(grid, analysis->track.duration) - (double)result.first +
                                      2 * WB_LONGEST_METER,
                                  1, MOST_BEATS);
    result.beats = WB_NEW(beat_sketch, (size_t)result.count);
    double last = (double)result.count - 1e-3;
    WB_EACH (onset, &analysis->onsets) {
        long slot =
            (long)(wb_clamp(wb_grid_beats(grid, onset->time) - (double)result.first + 0.5 / SLOTS, 0, last) *
                   SLOTS);
        for (int kind = 0; kind < KINDS; kind++)
            result.beats[slot / SLOTS].rhythm[slot % SLOTS * KINDS + kind] +=
                kind == WB_DRUM_KINDS || onset->drums[kind] ? onset->strength : 0;
    }
    WB_EACH (peak, &analysis->peaks) {
        double start = wb_grid_beats(grid, peak->time) - (double)result.first,
               end = wb_grid_beats(grid, peak->time + peak->duration) - (double)result.first;
        long pitch = lround(12 * wb_octaves(peak->frequency / 440) + 1200) % CLASSES;
        for (long beat = (long)wb_clamp(start, 0, last); (double)beat < fmin(end, last); beat++)
            result.beats[beat].pitches[pitch] +=
                peak->strength * (fmin(end, (double)beat + 1) - fmax(start, (double)beat));
    }
    for (long i = 0; i < result.count; i++) {
        normalise(result.beats[i].pitches, CLASSES);
        normalise(result.beats[i].rhythm, RHYTHM);
        result.beats[i].intensity =
            wb_analysis_intensity(analysis, wb_grid_seconds(grid, (double)(result.first + i) + 0.5));
    }
    return result;
}

/* 1 for the same, and about 0 for the unrelated. Two silences are the same. */
static double likeness(const beat_sketch *a, const beat_sketch *b, long count) {
    double distance = 0;
    for (long beat = 0; beat < count; beat++, a++, b++) {
        for (int i = 0; i < CLASSES; i++)
            distance += 0.35 * (a->pitches[i] - b->pitches[i]) * (a->pitches[i] - b->pitches[i]);
        for (int i = 0; i < RHYTHM; i++)
            distance += 0.25 * (a->rhythm[i] - b->rhythm[i]) * (a->rhythm[i] - b->rhythm[i]);
        distance += 0.5 * fabs(a->intensity - b->intensity);
    }
    return 1 - distance / (double)count;
}

/* With no pulse the beats are arbitrary, so the onsets settle the last fraction of one. */
static double find_nudge(const wb_mix_heard *old, const wb_mix_heard *fresh, const wb_passage *passage) {
    const wb_onset_list *onsets = &fresh->analysis->onsets;
    double votes[2 * NUDGE_BINS + 1] = {0}, reach = NUDGE_BINS * NUDGE_BIN_SECONDS;
    WB_EACH (onset, &old->analysis->onsets) {
        double beats = wb_grid_beats(&old->grid, onset->time),
               time = wb_grid_seconds(&fresh->grid, beats + passage->shift);
        for (size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, time - reach);
             beats >= passage->first && beats < passage->end && i < onsets->count &&
             onsets->items[i].time < time + reach;
             i++)
            votes[lround((onsets->items[i].time - time) / NUDGE_BIN_SECONDS) + NUDGE_BINS] +=
                onset->strength * onsets->items[i].strength;
    }
    int best = NUDGE_BINS;
    for (int bin = 0; bin <= 2 * NUDGE_BINS; bin++)
        best = votes[bin] > votes[best] ? bin : best;
    return (best - NUDGE_BINS) * NUDGE_BIN_SECONDS;
}

typedef struct {
    sketches old, fresh;
    WB_LIST(long) lines; /* the old bars' first beats, and the end of the last */
    uint8_t *steps; /* for each bar line, new beat and state: the step, and the state before it in bit 2 */
} alignment;

static uint8_t *step_at(const alignment *self, size_t line, long beat, int state) {
    return &self->steps[(line * (size_t)(self->fresh.count + 1) + (size_t)beat) * 2 + (size_t)state];
}

static void offer(double *score, uint8_t *step, const double before[2], const double gains[2], int kind) {
    for (int state = MATCHED; state <= IN_A_GAP; state++)
        if (before[state] + gains[state] > *score)
            *score = before[state] + gains[state], *step = (uint8_t)(kind | state << 2);
}

static void fill(alignment *self, const wb_grid *fresh_grid) {
    long count = self->fresh.count;
    double(*rows)[2] = wb_allocate(2 * (size_t)(count + 1), sizeof *rows);
    for (size_t line = 1; line < self->lines.count; line++) {
        double(*before)[2] = rows + (line - 1) % 2 * (size_t)(count + 1),
        (*now)[2] = rows + line % 2 * (size_t)(count + 1);
        long first = self->lines.items[line - 1], length = self->lines.items[line] - first;
        for (long beat = 0; beat <= count; beat++) {
            const double gap[2] = {line + 1 == self->lines.count ? 0 : -GAP_COST, 0};
            now[beat][MATCHED] = now[beat][IN_A_GAP] = -INFINITY;
            if (beat >= length) {
                bool on_a_line =
                    wb_grid_position(fresh_grid, (double)(beat - length + self->fresh.first)).beat == 1;
                double gain = likeness(self->old.beats + first, self->fresh.beats + beat - length, length) -
                              BREAK_EVEN + BAR_LINE_BONUS * on_a_line;
                offer(&now[beat][MATCHED], step_at(self, line, beat, MATCHED), before[beat - length],
                      (double[]){gain, gain}, FROM_MATCH);
            }
            offer(&now[beat][IN_A_GAP], step_at(self, line, beat, IN_A_GAP), before[beat], gap,
                  FROM_LOST_BAR);
            if (beat)
                offer(&now[beat][IN_A_GAP], step_at(self, line, beat, IN_A_GAP), now[beat - 1], gap,
                      FROM_SKIPPED_BEAT);
        }
    }
    free(rows);
}

static int compare_passages(const void *a, const void *b) {
    return WB_COMPARE(((const wb_passage *)a)->first, ((const wb_passage *)b)->first);
}

void wb_align_mixes(const wb_mix_heard *old, const wb_mix_heard *fresh, wb_passages *passages) {
    alignment self = {.old = sketch(old), .fresh = sketch(fresh)};
    double end = wb_grid_beats(&old->grid, old->analysis->track.duration);
    for (int bar = wb_grid_position(&old->grid, wb_grid_beats(&old->grid, 0)).bar;; bar++) {
        long line = lround(wb_grid_bar_start(&old->grid, bar)) - self.old.first;
        if (line > self.old.count)
            break;
        if (line >= 0 && (!self.lines.count || line > self.lines.items[self.lines.count - 1]))
            WB_PUSH(&self.lines, line);
        if ((double)(line + self.old.first) >= end)
            break;
    }
    self.steps = WB_NEW(uint8_t, self.lines.count * (size_t)(self.fresh.count + 1) * 2);
    fill(&self, &fresh->grid);
    long beat = self.fresh.count;
    int state = IN_A_GAP;
    for (size_t line = WB_MAX(self.lines.count, 1) - 1; line;) {
        int step = *step_at(&self, line, beat, state), kind = step & 3;
        long first = self.lines.items[line - 1], length = self.lines.items[line] - first;
        state = step >> 2, line -= kind != FROM_SKIPPED_BEAT,
        beat -= kind == FROM_MATCH ? length : kind == FROM_SKIPPED_BEAT;
        if (kind != FROM_MATCH)
            continue;
        wb_passage bar = {(double)(first + self.old.first), (double)(first + length + self.old.first),
                          (double)(beat + self.fresh.first - first - self.old.first), 0};
        wb_passage *later = passages->count ? &passages->items[passages->count - 1] : NULL;
        if (later && later->first == bar.end && later->shift == bar.shift)
            later->first = bar.first;
        else
            WB_PUSH(passages, bar);
    }
    WB_SORT(passages, compare_passages);
    WB_EACH (passage, passages)
        passage->nudge = wb_grid_has_pulse(&old->grid) && wb_grid_has_pulse(&fresh->grid)
                             ? 0
                             : find_nudge(old, fresh, passage);
    free(self.old.beats);
    free(self.fresh.beats);
    free(self.lines.items);
    free(self.steps);
}
