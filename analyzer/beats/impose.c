#include "analyzer/beats/impose.h"

#include <assert.h>
#include <string.h>

#include "analyzer/beats/line.h"
#include "analyzer/beats/stretches.h"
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
            .bpm = old[left].bpm / step,
            .is_tracked = old[left].is_tracked,
        };
        WB_PUSH(&result, mark);
    }
    WB_CLEAR(marks);
    *marks = result;
}

/* Halving keeps the even or the odd marks, whichever hold more of the downbeats. */
void wb_change_octave(const wb_pulse *pulse, double factor, wb_marks *marks) {
    assert(marks->count >= 2 && (factor == 2 || factor == 0.5));
    double downbeats_by_parity[2] = {0};
    for (size_t i = 0; i < marks->count; i++)
        downbeats_by_parity[i % 2] += wb_pulse_near(pulse, marks->items[i].time).downbeat;
    double first = downbeats_by_parity[1] > downbeats_by_parity[0] ? 1 : 0;
    resample_marks(pulse, marks, first, 1 / factor);
}

double wb_best_phase(const wb_pulse *pulse, double period) {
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

void wb_lay_steady_marks(const wb_pulse *pulse, double bpm, wb_marks *marks) {
    wb_line line = {.period = 60 / bpm};
    line.phase = wb_best_phase(pulse, line.period);
    wb_line_refine_phase(&line, pulse->onsets, pulse->start, pulse->end);
    double start = pulse->start - WB_EARLY_BEAT_SECONDS - line.period;
    marks->count = 0;
    wb_line_marks(line, pulse, start, pulse->end + line.period, marks);
}

void wb_impose_tempo(const wb_pulse *pulse, double bpm, wb_marks *marks) {
    assert(bpm > 0);
    bool bends = marks->count >= 2 && wb_kind_of_marks(marks) != WB_GRID_STEADY;
    double factor = bpm > wb_main_bpm(marks) ? 2 : 0.5;
    if (bends && fabs(bpm / (wb_main_bpm(marks) * factor) - 1) <= OCTAVE_TOLERANCE)
        wb_change_octave(pulse, factor, marks);
    else
        wb_lay_steady_marks(pulse, bpm, marks);
}

static void prepend_mark(wb_marks *marks, wb_mark mark) {
    WB_RESERVE(marks, marks->count + 1);
    memmove(marks->items + 1, marks->items, marks->count * sizeof *marks->items);
    marks->items[0] = mark;
    marks->count++;
}

static wb_mark mark_beyond(wb_mark mark, double seconds) {
    return (wb_mark){.time = mark.time + seconds, .bpm = mark.bpm, .is_tracked = mark.is_tracked};
}

static void extend_marks_to(wb_marks *marks, double time, double period) {
    while (WB_LAST(marks)->time < time || marks->count < 2) {
        wb_mark later = mark_beyond(*WB_LAST(marks), period);
        WB_PUSH(marks, later);
    }
    while (marks->items[0].time > time)
        prepend_mark(marks, mark_beyond(marks->items[0], -period));
}

/* The fractional beat number at a time that the marks span. */
static double beat_number_at(const wb_marks *marks, double time) {
    size_t next = WB_FIRST_FROM(marks->items, marks->count, time, time);
    size_t left = next > 0 ? next - 1 : 0;
    double left_time = marks->items[left].time;
    double right_time = marks->items[left + 1].time;
    return (double)left + (time - left_time) / (right_time - left_time);
}

void wb_impose_offset(wb_pulse *pulse, double offset, wb_marks *marks) {
    assert(marks->count > 0);
    pulse->start = fmin(pulse->start, offset);
    pulse->end = fmax(pulse->end, offset + WB_ON_OFFSET_SECONDS);
    double period = 60 / wb_main_bpm(marks);
    if (wb_kind_of_marks(marks) == WB_GRID_STEADY) {
        wb_line line = {.phase = offset, .period = period};
        marks->count = 0;
        wb_line_marks(line, pulse, pulse->start - WB_EARLY_BEAT_SECONDS, pulse->end, marks);
    } else {
        extend_marks_to(marks, offset, period);
        resample_marks(pulse, marks, beat_number_at(marks, offset), 1);
    }
}
