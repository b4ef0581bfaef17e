/* There are three witnesses. The counter network hears harmony, repetition and change. The pulse is the other
 * networks' view of each beat. And music mostly starts on a downbeat. The weights were chosen on the
 * validation set of docs/model.md. */
#include "analyzer/bars/evidence.h"

#include <assert.h>

#include "analyzer/bars/steps.h"
#include "base/numbers.h"

/* The pulse's mistakes come in runs, so a step of it is worth far less than its own odds say. */
#define BEAT_WEIGHT 0.1
#define DOWNBEAT_WEIGHT 0.3
/* Added to the beat activations that are compared, which bounds their ratio. */
#define BEAT_FLOOR 0.08
/* Added to the activations, so that without evidence one beat in four is a downbeat. */
#define PRIOR_DOWNBEAT 0.02
#define PRIOR_BEAT 0.08
/* No one beat is trusted more than this. */
#define SUREST_CHANCE 0.95

/* Three pieces in four start on a downbeat, and the rest share the bar's other steps. */
#define OPENING_SCORE 3.0
/* A step this near the first onset is the music's first. */
#define OPENING_SECONDS 0.04
/* A file that is cut out of a song has sound from its first sample, and no music starts there. Unless it was
 * cut on a step, which is this near. */
#define CUT_ON_STEP_SECONDS 0.015

/* The trainer's cost of a break before the counter has its say. */
#define BREAK_PRIOR_COST 8.0
/* The counter learns from music with far more breaks and odd meters than music has, so they cost more here. A
 * tracker that follows the players drops or adds a beat now and then, and then the count must be free to
 * follow. */
#define STEADY_BREAK_COST 3.0
#define TRACKED_BREAK_COST 1.0
#define NEW_METER_COST 3.0
#define STEADY_SLIP_COST 40.0
#define TRACKED_SLIP_COST 2.0
#define RARE_METER_COST 2.0
#define RARE_METER_STEP_COST 0.02
/* Where a stretch starts, the count is likely to start afresh too. */
#define NEW_STRETCH_COST 3.0
#define HEARD_NEW_STRETCH_COST 6.0

/* With the pulse alone, a broken bar must be borne out for longer than the six seconds that the back hears.
 */
#define UNHEARD_BREAK_COST 24.0
/* And each beat in three costs this, since most music is in four. */
#define UNHEARD_TRIPLE_COST 0.04

/* More than all other evidence can outweigh. */
#define CERTAIN 1e6

enum { DUPLE_BAR = 4, TRIPLE_BAR = 6, COMMON_BAR = 8 };

/* The counter's outputs are the roles, then these lengths, then the two breaks. */
static const int counter_lengths[] = {3, 4, 5, 6, 7, 8, 10, 12, 14};
enum { SHORT_BAR_OUTPUT = WB_STEP_ROLES + WB_COUNT(counter_lengths), NEW_METER_OUTPUT };

/* Steps 0 and `2 * count` lie half a beat outside the marks. */
static double time_of_step(const wb_marks *marks, size_t step) {
    if (step % 2 && step / 2 < marks->count)
        return marks->items[step / 2].time;
    size_t later = WB_MIN(WB_MAX(step / 2, 1U), marks->count - 1);
    double beats_from_earlier = ((double)step - 1) / 2 - (double)(later - 1);
    return wb_mix(marks->items[later - 1].time, marks->items[later].time, beats_from_earlier);
}

static double downbeat_chance(const wb_pulse *pulse, double time) {
    wb_pulse_frame near = wb_pulse_near(pulse, time);
    double chance = (near.downbeat + PRIOR_DOWNBEAT) / (near.beat + PRIOR_BEAT);
    return wb_clamp(chance, 1 - SUREST_CHANCE, SUREST_CHANCE);
}

static double log_odds(double chance) {
    return log(chance / (1 - chance));
}

static void read_counter(const float *outputs, bool is_tracked, wb_step_evidence *step) {
    for (int role = 0; role < WB_STEP_ROLES; role++)
        step->roles[role] = outputs[role];
    for (size_t i = 0; i < WB_COUNT(counter_lengths); i++)
        step->lengths[counter_lengths[i]] = outputs[WB_STEP_ROLES + i];
    double break_cost = is_tracked ? TRACKED_BREAK_COST : STEADY_BREAK_COST;
    step->short_bar_cost = fmax(BREAK_PRIOR_COST - outputs[SHORT_BAR_OUTPUT], 0) + break_cost;
    step->new_meter_cost = fmax(BREAK_PRIOR_COST - outputs[NEW_METER_OUTPUT], 0) + NEW_METER_COST;
    step->both_cost = step->short_bar_cost + step->new_meter_cost;
    step->slip_cost = step->short_bar_cost + (is_tracked ? TRACKED_SLIP_COST : STEADY_SLIP_COST);
}

static void ask_counter(const wb_pulse *pulse, const wb_marks *marks, wb_count_problem *problem) {
    size_t count = problem->step_count;
    wb_step *spans = WB_NEW(wb_step, count);
    for (size_t i = 0; i < count; i++)
        spans[i] = (wb_step){time_of_step(marks, i), time_of_step(marks, i + 1)};
    float *descriptions = WB_NEW(float, count *WB_COUNTER_INPUTS);
    float *outputs = WB_NEW(float, count *WB_COUNTER_OUTPUTS);
    wb_describe_steps(pulse->spectrum, pulse->ceiling, spans, count, pulse->threads, descriptions);
    wb_network_counter(pulse->network, descriptions, count, pulse->threads, outputs);
    for (size_t i = 0; i < count; i++)
        read_counter(outputs + i * WB_COUNTER_OUTPUTS, wb_mark_of_step(marks, i)->is_tracked,
                     &problem->steps[i]);
    wb_free(spans);
    wb_free(descriptions);
    wb_free(outputs);
}

static void add_pulse(const wb_pulse *pulse, wb_count_problem *problem) {
    double even_odds = log_odds(PRIOR_DOWNBEAT / PRIOR_BEAT);
    for (size_t i = 0; i < problem->step_count; i++) {
        wb_step_evidence *step = &problem->steps[i];
        const wb_step_evidence *neighbour = i + 1 < problem->step_count ? step + 1 : step - 1;
        double own = wb_pulse_near(pulse, step->time).beat + BEAT_FLOOR;
        double other = wb_pulse_near(pulse, neighbour->time).beat + BEAT_FLOOR;
        step->beat = BEAT_WEIGHT * log(own / other);
        step->roles[WB_STEP_DOWNBEAT] +=
            DOWNBEAT_WEIGHT * (log_odds(downbeat_chance(pulse, step->time)) - even_odds);
    }
}

static bool opens_music(const wb_pulse *pulse, double time) {
    if (pulse->lap_seconds > 0)
        return fabs(remainder(time, pulse->lap_seconds)) < OPENING_SECONDS;
    if (!pulse->onsets->count)
        return false;
    double first_onset = pulse->onsets->items[0].time;
    return pulse->starts_silent ? fabs(time - first_onset) < OPENING_SECONDS
                                : fabs(time) < CUT_ON_STEP_SECONDS;
}

static void add_priors(const wb_pulse *pulse, const wb_marks *marks, wb_count_problem *problem) {
    for (size_t i = 0; i < problem->step_count; i++) {
        wb_step_evidence *step = &problem->steps[i];
        if (opens_music(pulse, step->time))
            step->roles[WB_STEP_DOWNBEAT] += OPENING_SCORE;
        bool starts_stretch = i % 2 && wb_mark_of_step(marks, i)->starts_stretch;
        step->new_count_cost = starts_stretch ? HEARD_NEW_STRETCH_COST : INFINITY;
        for (int length = 1; length <= WB_LONGEST_BAR; length++) {
            bool is_rare = length != COMMON_BAR && length != TRIPLE_BAR;
            step->lengths[length] -= is_rare ? RARE_METER_STEP_COST : 0;
            if (i == 0)
                step->lengths[length] -= log(length) + (is_rare ? RARE_METER_COST : 0);
        }
    }
}

/* A saved analysis has no spectrum, so only its stand-in pulse can speak. */
static void ask_pulse_alone(const wb_pulse *pulse, const wb_marks *marks, wb_count_problem *problem) {
    for (size_t i = 0; i < problem->step_count; i++) {
        wb_step_evidence *step = &problem->steps[i];
        step->short_bar_cost = UNHEARD_BREAK_COST;
        step->new_meter_cost = UNHEARD_BREAK_COST;
        step->both_cost = UNHEARD_BREAK_COST;
        step->slip_cost = INFINITY;
        step->new_count_cost = INFINITY;
        if (i % 2 == 0)
            continue;
        step->roles[WB_STEP_DOWNBEAT] = log_odds(downbeat_chance(pulse, step->time));
        step->lengths[TRIPLE_BAR] = -UNHEARD_TRIPLE_COST;
        if (wb_mark_of_step(marks, i)->starts_stretch)
            step->new_count_cost = NEW_STRETCH_COST;
    }
}

/* Bars of an odd length make every step a beat, which doubles the tempo. */
static void choose_lengths(const wb_pulse *pulse, const wb_bar_rules *rules, bool *has_length) {
    if (rules->meter) {
        has_length[2 * rules->meter] = true;
        return;
    }
    has_length[TRIPLE_BAR] = true;
    has_length[COMMON_BAR] = true;
    if (!pulse->spectrum) {
        has_length[2 * rules->usual_meter] |= rules->usual_meter > 0;
        return;
    }
    for (size_t i = 0; i < WB_COUNT(counter_lengths); i++) {
        int length = counter_lengths[i];
        has_length[length] = length % 2 == 0 || !(rules->keeps_tempo || rules->keeps_phase);
    }
    has_length[DUPLE_BAR] = rules->compound;
}

/* Leaves only the lengths that divide a lap, and says whether there are any. */
static bool fit_lengths_to_loop(size_t beats, bool *has_length) {
    bool any_divides = false;
    for (size_t length = 1; length <= WB_LONGEST_BAR; length++)
        any_divides |= has_length[length] && 2 * beats % length == 0;
    for (size_t length = 1; any_divides && length <= WB_LONGEST_BAR; length++)
        has_length[length] &= 2 * beats % length == 0;
    return any_divides;
}

static void obey_rules(const wb_pulse *pulse, const wb_bar_rules *rules, wb_count_problem *problem) {
    choose_lengths(pulse, rules, problem->has_length);
    bool is_whole_bars = rules->loop_beats && fit_lengths_to_loop(rules->loop_beats, problem->has_length);
    for (size_t i = 0; i < problem->step_count; i++) {
        wb_step_evidence *step = &problem->steps[i];
        if (rules->keeps_phase || !pulse->spectrum)
            step->beat = i % 2 ? CERTAIN : 0;
        if (rules->meter || is_whole_bars) {
            step->short_bar_cost = INFINITY;
            step->new_meter_cost = INFINITY;
            step->both_cost = INFINITY;
            step->slip_cost = INFINITY;
        }
    }
}

wb_count_problem wb_gather_evidence(const wb_pulse *pulse, const wb_marks *marks, const wb_bar_rules *rules) {
    assert(marks->count >= 2);
    wb_count_problem problem = {.step_count = 2 * marks->count + 1};
    problem.steps = WB_NEW(wb_step_evidence, problem.step_count);
    for (size_t i = 0; i < problem.step_count; i++)
        problem.steps[i].time = time_of_step(marks, i);
    if (pulse->spectrum) {
        ask_counter(pulse, marks, &problem);
        add_pulse(pulse, &problem);
        add_priors(pulse, marks, &problem);
    } else {
        ask_pulse_alone(pulse, marks, &problem);
    }
    obey_rules(pulse, rules, &problem);
    return problem;
}
