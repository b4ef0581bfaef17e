#include "analyzer/beats/line.h"

#include <assert.h>

#include "base/numbers.h"

/* A fit ignores a lighter point, so that it never divides by nothing. */
#define LEAST_POINT_WEIGHT 1e-9
/* Points settle a line only if they spread over a few beats, and give a period that music could have. */
#define LEAST_BEAT_VARIANCE 1.0
#define SHORTEST_PERIOD_SECONDS 0.05

/* The standard deviation of a beat that agrees with a line: a little under one frame of the pulse. */
#define AGREEMENT_SECONDS 0.018
/* Beyond this many standard deviations closeness is 0, which spares an exponential. */
#define FARTHEST_DEVIATIONS 4.0

/* What a tracked beat is worth on each division of a line's beat. A tracker that slips off the beat keeps its
 * tempo, and is still hearing the same clock. Music hardly ever jumps by just such a share of a beat. */
#define SLIPPED_HALF_WORTH 0.95
#define SLIPPED_FINE_WORTH 0.9
/* At another tempo it may be hearing a cross-rhythm, but the music may as well have changed. */
#define CROSSING_WORTH 0.8
#define CROSSING_FINE_WORTH 0.2
/* Any time lies near some quarter or third, so those have this share of the tolerance. */
#define FINE_TOLERANCE 0.6
/* In octaves: a tracker keeps a line's tempo if it is this near to that, or to half or double. */
#define KEPT_TEMPO_OCTAVES 0.04

/* In octaves: how near to half or double a period must be, and how far from the line's at most. */
#define OCTAVE_TOLERANCE 0.08
#define MOST_OCTAVES 1.5

/* A passage is contested if the pulse is this many times stronger on the off-beats. */
#define PASSAGE_BEATS 8.0
#define CONTESTED_RATIO 2.0
/* The kick is asked only if this many passages are contested, and this share of them. */
#define FEWEST_CONTESTED 3.0
#define CONTESTED_SHARE 0.12
/* The off-beats then need this many times the kicks of the beats, which get a start so that a few prove
 * nothing. */
#define KICK_MAJORITY 1.5
#define KICK_HEAD_START 2.0

/* An off-beat onset may be swung, so it counts for less in a fit. */
#define OFF_BEAT_WORTH 0.4
/* With less strength than this on the line, the onsets say nothing about it. */
#define LEAST_FITTED_STRENGTH 0.5
/* A round BPM is taken if it keeps this share of the best fit, and moves neither end by this much. */
#define ROUND_BPM_FIT 0.985
#define ROUND_BPM_DRIFT_SECONDS 0.012
/* Otherwise the BPM is only rounded to the precision that is reported, as steps to one BPM. */
#define REPORTED_BPM_STEPS 1000.0

/* Rounding to this many steps gives back the BPM that a period was made from. */
#define EXACT_BPM_STEPS 1e9

/* Whole, half and tenth BPMs, which are what producers type. */
static const double round_bpm_steps[] = {1, 2, 10};

/* The tolerance of each pass of a fit to onsets. It narrows, so that stray onsets drop out. */
static const double pass_deviation_seconds[] = {0.014, 0.010, 0.007, 0.005, 0.005, 0.005};

typedef struct {
    const wb_onset *items;
    size_t count;
} onset_span;

typedef enum { FIT_PHASE, FIT_PHASE_AND_PERIOD } fit_freedom;

/* Welford's update, which keeps its precision however far the points lie from 0. */
void wb_line_fit_add(wb_line_fit *fit, double beat, double time, double weight) {
    if (weight <= LEAST_POINT_WEIGHT)
        return;
    fit->total_weight += weight;
    double beats_from_old_mean = beat - fit->mean_beat;
    fit->mean_beat += beats_from_old_mean * weight / fit->total_weight;
    fit->mean_time += (time - fit->mean_time) * weight / fit->total_weight;
    fit->beat_variance += weight * beats_from_old_mean * (beat - fit->mean_beat);
    fit->covariance += weight * beats_from_old_mean * (time - fit->mean_time);
}

static double fitted_phase(const wb_line_fit *fit, double period) {
    return fit->mean_time - fit->mean_beat * period;
}

void wb_line_fit_solve(const wb_line_fit *fit, wb_line *line) {
    if (fit->beat_variance < LEAST_BEAT_VARIANCE)
        return;
    double period = fit->covariance / fit->beat_variance;
    if (period < SHORTEST_PERIOD_SECONDS)
        return;
    line->period = period;
    line->phase = fitted_phase(fit, period);
}

wb_line_place wb_line_nearest(wb_line line, double time, int parts) {
    double beat = round((time - line.phase) / line.period * parts) / parts;
    return (wb_line_place){.beat = beat, .seconds_late = time - line.phase - beat * line.period};
}

/* A bell curve: 1 when on time. */
static double closeness(double seconds_late, double deviation_seconds) {
    double deviations = seconds_late / deviation_seconds;
    if (fabs(deviations) > FARTHEST_DEVIATIONS)
        return 0;
    return exp(-0.5 * deviations * deviations);
}

static double closeness_to_parts(wb_line line, double time, int parts, double tolerance) {
    return closeness(wb_line_nearest(line, time, parts).seconds_late, tolerance * AGREEMENT_SECONDS);
}

double wb_line_agreement(wb_line line, double time, double period) {
    double octaves = log2(period / line.period);
    bool keeps_tempo = fabs(octaves - round(octaves)) < KEPT_TEMPO_OCTAVES;
    double on_beat = closeness_to_parts(line, time, 1, 1);
    double on_half = closeness_to_parts(line, time, 2, 1);
    double on_fine = fmax(closeness_to_parts(line, time, 4, FINE_TOLERANCE),
                          closeness_to_parts(line, time, 3, FINE_TOLERANCE));
    if (!keeps_tempo)
        return fmax(CROSSING_WORTH * on_half, CROSSING_FINE_WORTH * on_fine);
    return fmax(on_beat, fmax(SLIPPED_HALF_WORTH * on_half, SLIPPED_FINE_WORTH * on_fine));
}

static onset_span onsets_between(const wb_onset_list *onsets, double start, double end) {
    size_t first = wb_first_onset_from(onsets, start);
    size_t after = wb_first_onset_from(onsets, end);
    if (after <= first)
        return (onset_span){0};
    return (onset_span){onsets->items + first, after - first};
}

static double kicks_on(wb_line line, onset_span onsets) {
    double sum = 0;
    WB_EACH (onset, &onsets)
        if (onset->drums[WB_DRUM_KICK])
            sum += closeness(wb_line_nearest(line, onset->time, 1).seconds_late, AGREEMENT_SECONDS);
    return sum;
}

static double pulse_on_line(const wb_pulse *pulse, wb_line line, double start, double end) {
    return wb_pulse_on_grid(pulse, line.phase, line.period, start, end);
}

static void take_octave_of(wb_line *line, double period) {
    double octaves = log2(period / line->period);
    if (fabs(octaves - round(octaves)) < OCTAVE_TOLERANCE && fabs(octaves) < MOST_OCTAVES)
        line->period *= exp2(round(octaves));
}

/* Tries each shift by a multiple of `step` within one period. */
static void take_best_shift(wb_line *line, const wb_pulse *pulse, double step, double start, double end) {
    double origin = line->phase;
    double best_score = -1;
    long shifts = lround(line->period / step);
    for (long shift = 0; shift < shifts; shift++) {
        wb_line shifted = {.phase = origin + (double)shift * step, .period = line->period};
        double score = pulse_on_line(pulse, shifted, start, end);
        if (score > best_score) {
            best_score = score;
            line->phase = shifted.phase;
        }
    }
}

static bool is_contested(wb_line line, wb_line off_beats, const wb_pulse *pulse, double start, double end) {
    double passage_seconds = PASSAGE_BEATS * line.period;
    int passages = (int)((end - start) / passage_seconds);
    int contested = 0;
    for (int i = 0; i < passages; i++) {
        double from = start + i * passage_seconds;
        double to = from + passage_seconds;
        if (pulse_on_line(pulse, off_beats, from, to) >
            CONTESTED_RATIO * pulse_on_line(pulse, line, from, to))
            contested++;
    }
    return contested >= fmax(FEWEST_CONTESTED, CONTESTED_SHARE * passages);
}

void wb_line_choose_beats(wb_line *line, const wb_pulse *pulse, double period, double start, double end) {
    assert(line->period > 0);
    double old_period = line->period;
    take_octave_of(line, period);
    take_best_shift(line, pulse, fmin(old_period, line->period) / 2, start, end);

    /* A double-time beat has its snare on the off-beats, and the model follows the snare. Where it has heard
     * both phases in one stretch of tempo, the kick drum decides. */
    wb_line off_beats = {.phase = line->phase + line->period / 2, .period = line->period};
    if (!is_contested(*line, off_beats, pulse, start, end))
        return;
    onset_span onsets = onsets_between(pulse->onsets, start, end);
    if (kicks_on(off_beats, onsets) > KICK_MAJORITY * (kicks_on(*line, onsets) + KICK_HEAD_START))
        *line = off_beats;
}

/* Iteratively reweighted least squares, on beats and off-beats. Returns the strength of the onsets that end
 * up on the line. */
static double fit_onsets(wb_line *line, onset_span onsets, fit_freedom freedom) {
    double strength = 0;
    for (size_t pass = 0; pass < WB_COUNT(pass_deviation_seconds); pass++) {
        wb_line_fit fit = {0};
        WB_EACH (onset, &onsets) {
            wb_line_place place = wb_line_nearest(*line, onset->time, 2);
            double worth = place.beat == floor(place.beat) ? 1 : OFF_BEAT_WORTH;
            double weight =
                worth * onset->strength * closeness(place.seconds_late, pass_deviation_seconds[pass]);
            wb_line_fit_add(&fit, place.beat, onset->time, weight);
        }
        strength = fit.total_weight;
        if (strength < LEAST_FITTED_STRENGTH)
            break;
        if (freedom == FIT_PHASE)
            line->phase = fitted_phase(&fit, line->period);
        else
            wb_line_fit_solve(&fit, line);
    }
    return strength;
}

/* The beat nearest to `pivot_time` stays where it is. */
static wb_line with_rounded_bpm(wb_line line, double steps_per_bpm, double pivot_time) {
    double pivot_beat = round((pivot_time - line.phase) / line.period);
    wb_line rounded = {.period = 60 / wb_round(60 / line.period, steps_per_bpm)};
    rounded.phase = line.phase + pivot_beat * (line.period - rounded.period);
    return rounded;
}

void wb_line_refine(wb_line *line, const wb_onset_list *onsets, double start, double end) {
    onset_span span = onsets_between(onsets, start, end);
    double best_strength = fit_onsets(line, span, FIT_PHASE_AND_PERIOD);
    double middle = (start + end) / 2;
    for (size_t i = 0; i < WB_COUNT(round_bpm_steps); i++) {
        wb_line rounded = with_rounded_bpm(*line, round_bpm_steps[i], middle);
        double drift_seconds = fabs(rounded.period / line->period - 1) * (end - start) / 2;
        if (drift_seconds >= ROUND_BPM_DRIFT_SECONDS)
            continue;
        double strength = fit_onsets(&rounded, span, FIT_PHASE);
        if (strength >= ROUND_BPM_FIT * best_strength) {
            *line = rounded;
            return;
        }
    }
    *line = with_rounded_bpm(*line, REPORTED_BPM_STEPS, middle);
}

void wb_line_refine_phase(wb_line *line, const wb_onset_list *onsets, double start, double end) {
    fit_onsets(line, onsets_between(onsets, start, end), FIT_PHASE);
}

void wb_line_marks(wb_line line, const wb_pulse *pulse, double start, double end, wb_marks *marks) {
    assert(line.period > 0);
    double bpm = wb_round(60 / line.period, EXACT_BPM_STEPS);
    long first = lround(ceil((start - line.phase) / line.period));
    for (long beat = first; line.phase + (double)beat * line.period < end; beat++) {
        double time = line.phase + (double)beat * line.period;
        WB_PUSH(marks, (wb_mark){.time = time, .weight = wb_pulse_near(pulse, time).beat, .bpm = bpm});
    }
}
