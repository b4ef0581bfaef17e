#include "analyzer/grid/line.h"

#include "base/numbers.h"

#define AGREEMENT_SECONDS 0.018
#define PASSAGE_BEATS 8.0
#define FEWEST_CONTESTED 3.0 /* passages */
#define CONTESTED_SHARE 0.12
#define KICK_MAJORITY 1.5
#define ROUND_BPM_FIT 0.985 /* of the best fit */
#define ROUND_BPM_DRIFT_SECONDS 0.012

void wb_line_fit_add(wb_line_fit *fit, double beat, double time, double weight) {
    if (weight <= 1e-9)
        return;
    fit->weight += weight;
    double beat_away = beat - fit->beat;
    fit->beat += beat_away * weight / fit->weight;
    fit->time += (time - fit->time) * weight / fit->weight;
    fit->beat_spread += weight * beat_away * (beat - fit->beat);
    fit->covariance += weight * beat_away * (time - fit->time);
}

void wb_line_fit_solve(const wb_line_fit *fit, wb_line *line) {
    if (fit->beat_spread < 1 || fit->covariance / fit->beat_spread < 0.05)
        return;
    line->period = fit->covariance / fit->beat_spread;
    line->phase = fit->time - fit->beat * line->period;
}

double wb_line_nearest(wb_line line, double time, int parts, double *late) {
    double beat = round((time - line.phase) / line.period * parts) / parts;
    *late = time - line.phase - beat * line.period;
    return beat;
}

static double closeness(double late, double spread) {
    double share = late / spread;
    return fabs(share) > 4 ? 0 : exp(-0.5 * share * share);
}

double wb_line_agreement(wb_line line, double time) {
    static const struct {
        int parts;
        double worth, spread;
    } places[] = {{1, 1, 1}, {2, 0.85, 1}, {4, 0.75, 0.6}, {3, 0.7, 0.6}};
    double best = 0, late;
    for (size_t i = 0; i < WB_COUNT(places) && best < places[i].worth; i++) {
        wb_line_nearest(line, time, places[i].parts, &late);
        best = fmax(best, places[i].worth * closeness(late, places[i].spread * AGREEMENT_SECONDS));
    }
    return best;
}

static double kicks_on(wb_line line, const wb_onset_list *onsets, double start, double end) {
    double sum = 0, late;
    for (size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, start);
         i < onsets->count && onsets->items[i].time < end; i++) {
        wb_line_nearest(line, onsets->items[i].time, 1, &late);
        sum += onsets->items[i].drums[WB_DRUM_KICK] * closeness(late, AGREEMENT_SECONDS);
    }
    return sum;
}

void wb_line_settle(wb_line *line, const wb_pulse *pulse, double period, double start, double end) {
    double octaves = log2(period / line->period), step = line->period / 2, origin = line->phase, best = -1;
    if (fabs(octaves - round(octaves)) < 0.08 && fabs(octaves) < 1.5)
        line->period *= exp2(round(octaves));
    step = fmin(step, line->period / 2);
    for (long shift = 0; shift < lround(line->period / step); shift++) {
        double phase = origin + (double)shift * step,
               score = wb_pulse_on_grid(pulse, phase, line->period, start, end);
        if (score > best)
            best = score, line->phase = phase;
    }
    /* A double-time beat has its snare on the off-beats, and the model follows the snare. Where it has heard
     * both phases in one stretch of tempo, the kick drum decides. */
    wb_line rival = {line->phase + line->period / 2, line->period};
    double passage = PASSAGE_BEATS * line->period;
    int passages = (int)((end - start) / passage), contested = 0;
    for (int i = 0; i < passages; i++) {
        double from = start + i * passage;
        contested += wb_pulse_on_grid(pulse, rival.phase, rival.period, from, from + passage) >
                     2 * wb_pulse_on_grid(pulse, line->phase, line->period, from, from + passage);
    }
    if (contested >= fmax(FEWEST_CONTESTED, CONTESTED_SHARE * passages) &&
        kicks_on(rival, pulse->onsets, start, end) >
            KICK_MAJORITY * (kicks_on(*line, pulse->onsets, start, end) + 2))
        *line = rival;
}

/* Reweighted fits with a narrowing tolerance. Returns the strength of the attacks that end up on it. */
static double fit_attacks(wb_line *line, const wb_onset *onsets, size_t count, bool keep_tempo) {
    static const double spreads[] = {0.014, 0.010, 0.007, 0.005, 0.005, 0.005};
    double score = 0;
    for (size_t pass = 0; pass < WB_COUNT(spreads); pass++) {
        wb_line_fit fit = {0};
        for (size_t i = 0; i < count; i++) {
            double late, beat = wb_line_nearest(*line, onsets[i].time, 2, &late);
            double worth = beat == floor(beat) ? 1 : 0.4; /* off-beats may be swung */
            wb_line_fit_add(&fit, beat, onsets[i].time,
                            worth * onsets[i].strength * closeness(late, spreads[pass]));
        }
        score = fit.weight;
        if (score < 0.5)
            break;
        if (keep_tempo)
            line->phase = fit.time - fit.beat * line->period;
        else
            wb_line_fit_solve(&fit, line);
    }
    return score;
}

void wb_line_refine(wb_line *line, const wb_onset_list *onsets, double start, double end, bool keep_tempo) {
    size_t first = WB_FIRST_FROM(onsets->items, onsets->count, time, start);
    size_t count = WB_FIRST_FROM(onsets->items, onsets->count, time, end) - first;
    const wb_onset *attacks = count ? onsets->items + first : NULL;
    double best = fit_attacks(line, attacks, count, keep_tempo);
    /* The last step is only the precision that is reported, and always fits. */
    static const double steps_per_bpm[] = {1, 2, 10, 1000};
    for (size_t i = 0; i < WB_COUNT(steps_per_bpm) && !keep_tempo; i++) {
        double middle = round(((start + end) / 2 - line->phase) / line->period);
        wb_line rounded = {.period = 60 / wb_round(60 / line->period, steps_per_bpm[i])};
        rounded.phase = line->phase + middle * (line->period - rounded.period);
        double drift = fabs(rounded.period / line->period - 1) * (end - start) / 2;
        if (i + 1 == WB_COUNT(steps_per_bpm) ||
            (drift < ROUND_BPM_DRIFT_SECONDS &&
             fit_attacks(&rounded, attacks, count, true) >= ROUND_BPM_FIT * best)) {
            *line = rounded;
            return;
        }
    }
}

void wb_line_marks(wb_line line, const wb_pulse *pulse, double start, double end, wb_marks *marks) {
    for (long beat = lround(ceil((start - line.phase) / line.period));
         line.phase + (double)beat * line.period < end; beat++) {
        double time = line.phase + (double)beat * line.period;
        WB_PUSH(marks, (wb_mark){time, wb_pulse_near(pulse, time).beat, false});
    }
}
