#include "analyzer/grid/grid.h"

#include <string.h>

#include "analyzer/grid/bars.h"
#include "analyzer/grid/line.h"
#include "analyzer/grid/steady.h"
#include "analyzer/grid/tracker.h"
#include "base/numbers.h"
#include "base/statistics.h"

#define LEAST_PULSE 0.22 /* the activation that the best-supported run of beats must average */
#define LEAST_TRACKED_CONFIDENCE \
    0.55 /* a tracker that may bend finds this much in the stresses of speech \
          */
#define DOUBTFUL_CONFIDENCE 0.62
#define OCTAVE_TOLERANCE 0.04
#define EDGE_SECONDS 0.03

enum { FEWEST_BEATS = 4, RUN_BEATS = 32 };

static const char no_pulse[] =
    "No pulse was found, so there are no beats and levels follow onsets and peaks. "
    "If it has a tempo, give the BPM.";
static const char doubtful_pulse[] =
    "The pulse is faint, so the beats may be wrong. Listen to them, and give the "
    "BPM or the offset if they are.";

bool wb_is_grid_warning(const char *warning) {
    return !strcmp(warning, no_pulse) || !strcmp(warning, doubtful_pulse);
}

bool wb_check_corrections(const wb_corrections *corrections, double duration, wb_error *error) {
    if (corrections->bpm != 0 && !(corrections->bpm >= WB_LOWEST_BPM && corrections->bpm <= WB_HIGHEST_BPM))
        return wb_fail(error, "the BPM must be from %g to %g", WB_LOWEST_BPM, WB_HIGHEST_BPM);
    if (corrections->meter &&
        (corrections->meter < WB_SHORTEST_METER || corrections->meter > WB_LONGEST_METER))
        return wb_fail(error, "the meter must be from %d to %d beats", WB_SHORTEST_METER, WB_LONGEST_METER);
    if (corrections->has_offset && !(corrections->offset >= 0 && corrections->offset < duration))
        return wb_fail(error,
                       "the offset of %g s is not within the track's %.2f s; give the time of bar 1, beat 1",
                       corrections->offset, duration);
    return true;
}

static void trim_to_sound(const wb_pulse *pulse, wb_marks *marks) {
    size_t kept = 0;
    WB_EACH (mark, marks)
        if (mark->time >= pulse->start - EDGE_SECONDS && mark->time < pulse->end)
            marks->items[kept++] = *mark;
    marks->count = kept;
}

/* A pulse may be there for only part of a track, but then it is there for a run of beats. */
static bool has_pulse(const wb_marks *marks) {
    size_t width = WB_MIN(marks->count, (size_t)RUN_BEATS), clear = 0;
    double sum = 0;
    for (size_t i = 0; i < marks->count; i++) {
        sum += marks->items[i].weight - (i >= width ? marks->items[i - width].weight : 0);
        clear += i + 1 >= width && sum >= LEAST_PULSE * (double)width;
    }
    return marks->count >= FEWEST_BEATS && 4 * clear > marks->count - width;
}

/* The marks at beat numbers first, first + step and so on, where numbers between marks interpolate. */
static void resample(const wb_pulse *pulse, wb_marks *marks, double first, double step) {
    wb_marks result = {0};
    double last = (double)marks->count - 1;
    for (long i = lround(ceil((-1 - first) / step)); first + (double)i * step < last + 1; i++) {
        double number = first + (double)i * step;
        size_t left = (size_t)wb_clamp(floor(number), 0, last - 1);
        double time = wb_mix(marks->items[left].time, marks->items[left + 1].time, number - (double)left);
        bool joint = marks->items[left].joint || (step > 1 && left && marks->items[left - 1].joint);
        WB_PUSH(&result, (wb_mark){time, wb_pulse_near(pulse, time).beat, joint});
    }
    wb_free(marks->items);
    *marks = result;
}

/* Half or double the tempo of a grid that bends keeps its bends. Any other BPM is a steady grid. */
static bool change_octave(const wb_pulse *pulse, double bpm, wb_marks *marks, wb_tempo *tempo) {
    double factor = bpm > tempo->bpm ? 2 : 0.5, sums[2] = {0};
    if (tempo->kind <= WB_GRID_STEADY || fabs(bpm / (tempo->bpm * factor) - 1) > OCTAVE_TOLERANCE)
        return false;
    for (size_t i = 0; i < marks->count; i++)
        sums[i % 2] += wb_pulse_near(pulse, marks->items[i].time).downbeat;
    resample(pulse, marks, sums[1] > sums[0], 1 / factor);
    WB_EACH (stretch, &tempo->stretches)
        stretch->bpm *= factor;
    return true;
}

static void impose_tempo(const wb_pulse *pulse, double bpm, wb_marks *marks, wb_tempo *tempo) {
    const double phase_step = 0.004;
    if (!change_octave(pulse, bpm, marks, tempo)) {
        wb_line line = {0, 60 / bpm};
        double best = -1;
        for (int step = 0; step * phase_step < line.period; step++) {
            double score = wb_pulse_on_grid(pulse, step * phase_step, line.period, pulse->start, pulse->end);
            if (score > best)
                best = score, line.phase = step * phase_step;
        }
        wb_line_refine(&line, pulse->onsets, pulse->start, pulse->end, true);
        marks->count = tempo->stretches.count = 0;
        wb_line_marks(line, pulse, pulse->start - EDGE_SECONDS - line.period, pulse->end + line.period,
                      marks);
        WB_PUSH(&tempo->stretches, (wb_tempo_stretch){0, bpm, true});
        tempo->kind = WB_GRID_STEADY;
    }
    tempo->bpm = bpm;
}

/* Slides the grid until a beat falls on the offset, reaching out to it if it lies in silence. */
static void impose_offset(wb_pulse *pulse, double offset, wb_marks *marks, const wb_tempo *tempo) {
    pulse->start = fmin(pulse->start, offset);
    pulse->end = fmax(pulse->end, offset + 1e-3);
    double period = 60 / tempo->bpm;
    if (tempo->kind == WB_GRID_STEADY) {
        marks->count = 0;
        wb_line_marks((wb_line){offset, period}, pulse, pulse->start - EDGE_SECONDS, pulse->end, marks);
        return;
    }
    while (marks->items[marks->count - 1].time < offset) {
        wb_mark later = {marks->items[marks->count - 1].time + period, 0, false};
        WB_PUSH(marks, later);
    }
    while (marks->items[0].time > offset) {
        WB_PUSH(marks, (wb_mark){0});
        memmove(marks->items + 1, marks->items, (marks->count - 1) * sizeof *marks->items);
        marks->items[0] = (wb_mark){marks->items[1].time - period, 0, false};
    }
    size_t right = WB_MAX(WB_FIRST_FROM(marks->items, marks->count, time, offset), 1);
    const wb_mark *pair = marks->items + right - 1;
    resample(pulse, marks, (double)right - 1 + (offset - pair[0].time) / (pair[1].time - pair[0].time), 1);
}

static void number_beats(const wb_marks *marks, const bool *is_downbeat, wb_analysis *analysis) {
    int lead_in = 0;
    while ((size_t)lead_in < marks->count && !is_downbeat[lead_in])
        lead_in++;
    /* A pick-up counts toward the first downbeat, and is never beat 1 itself. */
    wb_beat beat = {.beat = WB_MAX(analysis->tempo.meter - lead_in, 1)};
    for (size_t i = 0; i < marks->count; i++) {
        beat.time = wb_round(fmax(marks->items[i].time, 0), WB_TIME_STEPS);
        beat.confidence = wb_round(fmin(marks->items[i].weight, 1), WB_CURVE_STEPS);
        beat.bar += is_downbeat[i];
        beat.beat = is_downbeat[i] ? 1 : beat.beat + 1;
        WB_PUSH(&analysis->beats, beat);
        if (is_downbeat[i])
            WB_PUSH(&analysis->bars, (wb_bar){.start = beat.time});
    }
}

static void count_bars(const wb_pulse *pulse, const wb_marks *marks, wb_analysis *analysis) {
    const wb_corrections *corrections = &analysis->corrections;
    bool *is_downbeat = WB_NEW(bool, marks->count);
    int meter = analysis->tempo.meter = wb_find_downbeats(pulse, marks, corrections->meter, is_downbeat);
    size_t first = WB_FIRST_FROM(marks->items, marks->count, time, corrections->offset - 1e-3);
    if (corrections->has_offset) {
        /* The bars that were heard stand if they agree with the designer; if not, count from the offset. */
        bool agreed = first < marks->count && is_downbeat[first];
        for (size_t i = 0; i < marks->count; i++)
            is_downbeat[i] = i >= first && (agreed ? is_downbeat[i] : (i - first) % (size_t)meter == 0);
    }
    number_beats(marks, is_downbeat, analysis);
    wb_free(is_downbeat);
}

/* How much more the model believes in the beats than in the places between them, in the better
 * three quarters of the track: a break or a quiet intro does not make the tempo less sure. */
static double measure_confidence(const wb_pulse *pulse, const wb_marks *marks) {
    wb_doubles margins = {0};
    for (size_t i = 0; i + 2 < marks->count; i++) {
        const wb_mark *mark = &marks->items[i];
        double between = wb_pulse_near(pulse, (mark[0].time + mark[1].time) / 2).beat;
        WB_PUSH(&margins, fmin(mark[0].weight, mark[1].weight) - between);
    }
    WB_SORT(&margins, wb_compare_doubles);
    double sum = 0;
    size_t from = margins.count / 4;
    for (size_t i = from; i < margins.count; i++)
        sum += margins.items[i] / (double)(margins.count - from);
    wb_free(margins.items);
    return wb_round(sqrt(wb_clamp(sum, 0, 1)), WB_CURVE_STEPS);
}

void wb_fit_grid(const wb_pulse *evidence, wb_analysis *analysis) {
    const wb_corrections *corrections = &analysis->corrections;
    wb_tempo *tempo = &analysis->tempo;
    wb_pulse pulse = *evidence;
    wb_marks marks = {0};
    wb_track_beats(&pulse, &marks);
    trim_to_sound(&pulse, &marks);
    if (has_pulse(&marks))
        wb_steady_marks(&pulse, &marks, tempo);
    bool corrected = corrections->bpm > 0 || corrections->has_offset || corrections->meter;
    if (marks.count < 2 || tempo->bpm <= 0 ||
        (tempo->kind == WB_GRID_TRACKED && !corrected &&
         measure_confidence(&pulse, &marks) < LEAST_TRACKED_CONFIDENCE))
        tempo->kind = WB_GRID_NONE;
    if (corrections->bpm > 0) {
        if (pulse.end <= pulse.start)
            pulse.start = 0, pulse.end = analysis->track.duration;
        impose_tempo(&pulse, corrections->bpm, &marks, tempo);
    }
    if (tempo->kind == WB_GRID_NONE) {
        WB_CLEAR(&tempo->stretches);
        *tempo = (wb_tempo){0};
        WB_PUSH(&analysis->warnings, wb_copy_text(no_pulse));
    } else {
        if (corrections->has_offset)
            impose_offset(&pulse, corrections->offset, &marks, tempo);
        trim_to_sound(&pulse, &marks);
        count_bars(&pulse, &marks, analysis);
        tempo->confidence = measure_confidence(&pulse, &marks);
        if (tempo->confidence < DOUBTFUL_CONFIDENCE && !corrected)
            WB_PUSH(&analysis->warnings, wb_copy_text(doubtful_pulse));
    }
    wb_free(marks.items);
}
