/* Viterbi search over (frame of a beat, tempo), after Krebs, Böck and Widmer 2015: tempo changes only at
 * a beat and costs in proportion to the change. Here a beat may also stray from its tempo's period, so
 * a player's unevenness is not mistaken for a change of tempo. */
#include "analyzer/grid/tracker.h"

#include "analyzer/signal/rates.h"
#include "base/numbers.h"

#define FASTEST_BPM 215.0
#define TEMPO_STEP 0.02   /* natural log of the ratio between neighbouring tempos */
#define STEP_COST 0.5F    /* an octave costs as much as about eight missing beats */
#define STRAY_SHARE 0.025 /* of the period: one standard deviation */
#define LEAST_STRAY_FRAMES 0.7
#define BREAK_EVEN \
    0.36F /* a place this strong, against the local best, is as good with a beat as without \
           */
#define GAIN_FLOOR 0.04F
#define CLEAR_PULSE 0.35F /* where the local best is weaker, the evidence counts for less */
#define SNAP_SECONDS 0.025

enum { TEMPOS = 69, STRAYS = 5, RING = 64, LOCAL_BLOCK = 25, LOCAL_REACH = 3 };

typedef struct {
    uint8_t gap;   /* frames back to the beat before, or 0 if this is the first */
    uint8_t tempo; /* the best tempo to have arrived with, for leaving with this one */
} step;

typedef struct {
    int first_gap[TEMPOS];
    float stray_cost[TEMPOS][STRAYS];
    float leaving[RING][TEMPOS]; /* best score of a beat on a recent frame, about to go on at each tempo */
    step (*steps)[TEMPOS];
} search;

/* The log odds that each frame holds a beat. */
static float *measure_gains(const wb_pulse *pulse) {
    size_t blocks = pulse->count / LOCAL_BLOCK + 1;
    float *tops = WB_NEW(float, blocks), *gains = WB_NEW(float, pulse->count);
    for (size_t frame = 0; frame < pulse->count; frame++)
        tops[frame / LOCAL_BLOCK] = fmaxf(tops[frame / LOCAL_BLOCK], pulse->frames[frame].beat);
    for (size_t frame = 0; frame < pulse->count; frame++) {
        size_t block = frame / LOCAL_BLOCK;
        float local = 1e-3F;
        for (size_t near = block - WB_MIN(block, (size_t)LOCAL_REACH);
             near <= block + LOCAL_REACH && near < blocks; near++)
            local = WB_MAX(local, tops[near]);
        gains[frame] = fminf(local / CLEAR_PULSE, 1) *
                       logf((pulse->frames[frame].beat / local + GAIN_FLOOR) / BREAK_EVEN);
    }
    wb_free(tops);
    return gains;
}

static void prepare(search *self) {
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        double period = 60 * WB_SLOW_RATE / FASTEST_BPM * exp(tempo * TEMPO_STEP);
        self->first_gap[tempo] = (int)lround(period) - STRAYS / 2;
        for (int stray = 0; stray < STRAYS; stray++) {
            double away =
                (self->first_gap[tempo] + stray - period) / fmax(STRAY_SHARE * period, LEAST_STRAY_FRAMES);
            self->stray_cost[tempo][stray] = (float)(0.5 * away * away);
        }
    }
}

static void advance(search *self, size_t frame, float gain) {
    float *scores = self->leaving[frame % RING];
    step *steps = self->steps[frame];
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        float best = -INFINITY;
        size_t best_gap = 0;
        for (int stray = 0; stray < STRAYS; stray++) {
            size_t gap = (size_t)self->first_gap[tempo] + (size_t)stray;
            float score = (gap > frame ? 0 : self->leaving[(frame - gap) % RING][tempo]) -
                          self->stray_cost[tempo][stray];
            best_gap = score > best ? gap : best_gap;
            best = WB_MAX(score, best);
        }
        scores[tempo] = best + gain;
        steps[tempo] = (step){(uint8_t)(best_gap > frame ? 0 : best_gap), (uint8_t)tempo};
    }
    /* A cost that is linear in the step needs only a pass each way. */
    for (int tempo = 1; tempo < TEMPOS; tempo++)
        if (scores[tempo - 1] - STEP_COST > scores[tempo])
            scores[tempo] = scores[tempo - 1] - STEP_COST, steps[tempo].tempo = steps[tempo - 1].tempo;
    for (int tempo = TEMPOS - 2; tempo >= 0; tempo--)
        if (scores[tempo + 1] - STEP_COST > scores[tempo])
            scores[tempo] = scores[tempo + 1] - STEP_COST, steps[tempo].tempo = steps[tempo + 1].tempo;
}

static wb_mark mark_at(const wb_pulse *pulse, size_t frame) {
    wb_mark mark = {(double)frame / WB_SLOW_RATE, pulse->frames[frame].beat, false};
    if (frame && frame + 1 < pulse->count) {
        double left = pulse->frames[frame - 1].beat, right = pulse->frames[frame + 1].beat;
        double bend = 2 * mark.weight - left - right;
        mark.time += bend > 1e-4 ? wb_clamp(0.5 * (right - left) / bend, -1, 1) / WB_SLOW_RATE : 0;
    }
    const wb_onset_list *onsets = pulse->onsets;
    size_t next = WB_FIRST_FROM(onsets->items, onsets->count, time, mark.time - SNAP_SECONDS);
    if (next < onsets->count && onsets->items[next].time < mark.time + SNAP_SECONDS)
        mark.time = onsets->items[next].time;
    return mark;
}

static void trace_back(const search *self, const wb_pulse *pulse, wb_marks *marks) {
    size_t frame = 0;
    int tempo = 0;
    float best = -INFINITY;
    for (int last_tempo = 0; last_tempo < TEMPOS; last_tempo++)
        for (size_t back = 1;
             back <= (size_t)self->first_gap[last_tempo] + STRAYS / 2 && back <= pulse->count; back++)
            if (self->leaving[(pulse->count - back) % RING][last_tempo] > best)
                frame = pulse->count - back, tempo = last_tempo, best = self->leaving[frame % RING][tempo];
    for (size_t gap = 1; gap; frame -= gap) {
        WB_PUSH(marks, mark_at(pulse, frame));
        tempo = self->steps[frame][tempo].tempo;
        gap = self->steps[frame][tempo].gap;
    }
    for (size_t i = 0; i < marks->count / 2; i++) {
        wb_mark swapped = marks->items[i];
        marks->items[i] = marks->items[marks->count - 1 - i];
        marks->items[marks->count - 1 - i] = swapped;
    }
}

void wb_track_beats(const wb_pulse *pulse, wb_marks *marks) {
    if (!pulse->count)
        return;
    search *self = WB_NEW(search, 1);
    self->steps = wb_allocate(pulse->count, sizeof *self->steps);
    prepare(self);
    float *gains = measure_gains(pulse);
    for (size_t frame = 0; frame < pulse->count; frame++)
        advance(self, frame, gains[frame]);
    trace_back(self, pulse, marks);
    wb_free(gains);
    wb_free(self->steps);
    wb_free(self);
}
