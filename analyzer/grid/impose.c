#include "analyzer/grid/impose.h"

#include <assert.h>
#include <string.h>

#include "analyzer/grid/line.h"
#include "base/numbers.h"

/* A BPM within this share of half or double the tempo is taken to mean just that. */
#define OCTAVE_TOLERANCE 0.04
/* Phases are tried this far apart: a fifth of a frame of the pulse. The attacks then refine the best. */
#define PHASE_STEP_SECONDS 0.004

/* Replaces the marks with those at the beat numbers first + i * step, for every whole i that stays within a
 * beat of them. Mark 0 is beat 0, and numbers between marks interpolate. */
static void resample_marks(const wb_pulse *pulse, wb_marks *marks, double first, double step) {
    const wb_mark *old = marks->items;
    double last_number = (double)marks->count - 1;
    wb_marks result = {0};
    for (long i = lround(ceil((-1 - first) / step)); first + (double)i * step < last_number + 1; i++) {
        double number = first + (double)i * step;
        size_t left = (size_t)wb_clamp(floor(number), 0, last_number - 1);
        double time = wb_mix(old[left].time, old[left + 1].time, number - (double)left);
        bool skipped_a_start = step > 1 && left > 0 && old[left - 1].starts_stretch;
        wb_mark mark = {
            .time = time,
            .weight = wb_pulse_near(pulse, time).beat,
            .starts_stretch = old[left].starts_stretch || skipped_a_start,
        };
        WB_PUSH(&result, mark);
    }
    WB_CLEAR(marks);
    *marks = result;
}

static double octave_toward(double bpm, const wb_tempo *tempo) {
    return bpm > tempo->bpm ? 2 : 0.5;
}

static bool is_octave_of_bending_grid(double bpm, const wb_tempo *tempo) {
    if (tempo->kind != WB_GRID_PIECEWISE && tempo->kind != WB_GRID_TRACKED)
        return false;
    return fabs(bpm / (tempo->bpm * octave_toward(bpm, tempo)) - 1) <= OCTAVE_TOLERANCE;
}

/* Halving keeps the even or the odd marks, whichever hold more of the downbeats. */
static void change_octave(const wb_pulse *pulse, double factor, wb_marks *marks, wb_tempo *tempo) {
    double downbeats_by_parity[2] = {0};
    for (size_t i = 0; i < marks->count; i++)
        downbeats_by_parity[i % 2] += wb_pulse_near(pulse, marks->items[i].time).downbeat;
    double first = downbeats_by_parity[1] > downbeats_by_parity[0] ? 1 : 0;
    resample_marks(pulse, marks, first, 1 / factor);
    WB_EACH (stretch, &tempo->stretches)
        stretch->bpm *= factor;
}

static double best_phase(const wb_pulse *pulse, double period) {
    double best = 0;
    double best_score = -1;
    for (int step = 0; step * PHASE_STEP_SECONDS < period; step++) {
        double phase = step * PHASE_STEP_SECONDS;
        double score = wb_pulse_on_grid(pulse, phase, period, pulse->start, pulse->end);
        if (score > best_score) {
            best_score = score;
            best = phase;
        }
    }
    return best;
}

static void lay_steady_grid(const wb_pulse *pulse, double bpm, wb_marks *marks, wb_tempo *tempo) {
    wb_line line = {.period = 60 / bpm};
    line.phase = best_phase(pulse, line.period);
    wb_line_refine_phase(&line, pulse->onsets, pulse->start, pulse->end);
    double start = pulse->start - WB_EARLY_BEAT_SECONDS - line.period;
    marks->count = 0;
    wb_line_marks(line, pulse, start, pulse->end + line.period, marks);
    tempo->stretches.count = 0;
    WB_PUSH(&tempo->stretches, (wb_tempo_stretch){.start = 0, .bpm = bpm, .steady = true});
    tempo->kind = WB_GRID_STEADY;
}

void wb_impose_tempo(const wb_pulse *pulse, double bpm, wb_marks *marks, wb_tempo *tempo) {
    assert(bpm > 0);
    if (is_octave_of_bending_grid(bpm, tempo))
        change_octave(pulse, octave_toward(bpm, tempo), marks, tempo);
    else
        lay_steady_grid(pulse, bpm, marks, tempo);
    tempo->bpm = bpm;
}

static void prepend_mark(wb_marks *marks, wb_mark mark) {
    WB_RESERVE(marks, marks->count + 1);
    memmove(marks->items + 1, marks->items, marks->count * sizeof *marks->items);
    marks->items[0] = mark;
    marks->count++;
}

static void extend_marks_to(wb_marks *marks, double time, double period) {
    while (WB_LAST(marks)->time < time) {
        wb_mark later = {.time = WB_LAST(marks)->time + period};
        WB_PUSH(marks, later);
    }
    while (marks->items[0].time > time)
        prepend_mark(marks, (wb_mark){.time = marks->items[0].time - period});
}

/* The fractional beat number at a time that the marks span. */
static double beat_number_at(const wb_marks *marks, double time) {
    size_t next = WB_FIRST_FROM(marks->items, marks->count, time, time);
    size_t left = next > 0 ? next - 1 : 0;
    double left_time = marks->items[left].time;
    double right_time = marks->items[left + 1].time;
    return (double)left + (time - left_time) / (right_time - left_time);
}

void wb_impose_offset(wb_pulse *pulse, double offset, wb_marks *marks, const wb_tempo *tempo) {
    assert(tempo->kind != WB_GRID_NONE && tempo->bpm > 0);
    pulse->start = fmin(pulse->start, offset);
    pulse->end = fmax(pulse->end, offset + WB_ON_OFFSET_SECONDS);
    double period = 60 / tempo->bpm;
    if (tempo->kind == WB_GRID_STEADY) {
        wb_line line = {.phase = offset, .period = period};
        marks->count = 0;
        wb_line_marks(line, pulse, pulse->start - WB_EARLY_BEAT_SECONDS, pulse->end, marks);
    } else {
        extend_marks_to(marks, offset, period);
        resample_marks(pulse, marks, beat_number_at(marks, offset), 1);
    }
}
