#include "analyzer/bars/bars.h"

#include <assert.h>

#include "analyzer/bars/rivals.h"
#include "base/numbers.h"

/* An onset within this share of a beat of a third or a half is on it. */
#define DIVISION_TOLERANCE 0.06
/* In compound time at least this share of the beats have each third, and twice as many as have the half. */
#define LEAST_THIRDS_SHARE 0.35

enum { USUAL_METER = 4 };

typedef struct {
    wb_count_problem problem;
    wb_count *counts;
    int usual_length;
    int steps_in_a_beat;
} bar_count;

bool wb_is_compound(const wb_onset_list *onsets, const wb_marks *marks) {
    enum { FIRST_THIRD, HALF, SECOND_THIRD, DIVISIONS };
    static const double places[DIVISIONS] = {1.0 / 3, 0.5, 2.0 / 3};
    double counts[DIVISIONS] = {0};
    WB_EACH (onset, onsets) {
        size_t next = WB_FIRST_FROM(marks->items, marks->count, time, onset->time);
        if (next == 0 || next == marks->count)
            continue;
        double beat_start = marks->items[next - 1].time;
        double place = (onset->time - beat_start) / (marks->items[next].time - beat_start);
        for (int division = 0; division < DIVISIONS; division++)
            counts[division] += fabs(place - places[division]) < DIVISION_TOLERANCE;
    }
    double thirds = fmin(counts[FIRST_THIRD], counts[SECOND_THIRD]);
    return thirds > LEAST_THIRDS_SHARE * (double)marks->count && thirds > 2 * counts[HALF];
}

static int commonest_length(const bar_count *count) {
    size_t steps[WB_LONGEST_BAR + 1] = {0};
    int commonest = count->counts[0].length;
    for (size_t i = 0; i < count->problem.step_count; i++) {
        int length = count->counts[i].length;
        steps[length]++;
        if (steps[length] > steps[commonest])
            commonest = length;
    }
    return commonest;
}

static wb_doubt doubt_of(const bar_count *count, const wb_rival *rival, const wb_marks *marks) {
    const wb_step_evidence *steps = count->problem.steps;
    wb_count own = count->counts[rival->first];
    int length = rival->count.length;
    size_t downbeat = rival->first + (size_t)((length - rival->count.place) % length);
    size_t last = count->problem.step_count - 1;
    int steps_in_a_beat = length % 2 ? 1 : 2;
    bool moves_beats =
        steps_in_a_beat != count->steps_in_a_beat || (rival->count.place - own.place) % steps_in_a_beat != 0;
    wb_doubt doubt = {
        .start = steps[rival->first].time,
        .end = steps[WB_MIN(rival->end, last)].time,
        .about = moves_beats ? WB_DOUBT_BEATS : WB_DOUBT_BARS,
        .confidence = rival->chance,
        .has_rival = downbeat <= last,
        .rival = {.offset = steps[WB_MIN(downbeat, last)].time,
                  .has_offset = true,
                  .meter = length / steps_in_a_beat},
    };
    if (steps_in_a_beat != count->steps_in_a_beat)
        doubt.rival.bpm = wb_mark_of_step(marks, rival->first)->bpm * 2 / steps_in_a_beat;
    return doubt;
}

static void add_doubts(const wb_pulse *pulse, const bar_count *count, const wb_marks *marks,
                       wb_tempo *tempo) {
    int laps = pulse->lap_seconds > 0 ? (int)lround((pulse->end - pulse->start) / pulse->lap_seconds) : 1;
    wb_rivals rivals = {0};
    wb_find_rivals(&count->problem, count->counts, WB_MAX(laps, 1), &rivals);
    WB_EACH (rival, &rivals)
        WB_PUSH(&tempo->doubts, doubt_of(count, rival, marks));
    WB_CLEAR(&rivals);
}

/* The steps that are beats become the marks. Where the count slips by half a beat, a stretch starts. */
static void take_beats(const wb_pulse *pulse, const bar_count *count, wb_marks *marks) {
    wb_marks beats = {0};
    size_t last_taken = 0;
    bool starts_stretch = false;
    for (size_t i = 0; i < count->problem.step_count; i++) {
        wb_mark mark = *wb_mark_of_step(marks, i);
        starts_stretch |= i % 2 && mark.starts_stretch;
        if (count->counts[i].place % count->steps_in_a_beat != 0)
            continue;
        bool has_slipped = beats.count && i - last_taken != (size_t)count->steps_in_a_beat;
        if (i % 2 == 0) {
            mark.time = count->problem.steps[i].time;
            mark.weight = wb_pulse_near(pulse, mark.time).beat;
        }
        mark.starts_stretch = starts_stretch || has_slipped;
        mark.bpm *= 2.0 / count->steps_in_a_beat;
        mark.is_downbeat = count->counts[i].place == 0;
        WB_PUSH(&beats, mark);
        last_taken = i;
        starts_stretch = false;
    }
    WB_CLEAR(marks);
    *marks = beats;
}

void wb_count_from_mark(wb_marks *marks, size_t downbeat, int meter) {
    assert(meter > 0);
    for (size_t i = 0; i < marks->count; i++)
        marks->items[i].is_downbeat = i % (size_t)meter == downbeat % (size_t)meter;
}

void wb_count_bars(const wb_pulse *pulse, const wb_bar_rules *rules, wb_marks *marks, wb_tempo *tempo) {
    if (marks->count < 2) {
        tempo->meter = rules->meter ? rules->meter : USUAL_METER;
        wb_count_from_mark(marks, 0, tempo->meter);
        return;
    }
    bar_count count = {.problem = wb_gather_evidence(pulse, marks, rules)};
    count.counts = WB_NEW(wb_count, count.problem.step_count);
    wb_find_count(&count.problem, count.counts);
    count.usual_length = commonest_length(&count);
    count.steps_in_a_beat = count.usual_length % 2 ? 1 : 2;
    tempo->meter = count.usual_length / count.steps_in_a_beat;
    if (pulse->spectrum)
        add_doubts(pulse, &count, marks, tempo);
    take_beats(pulse, &count, marks);
    wb_free(count.counts);
    wb_free(count.problem.steps);
}
