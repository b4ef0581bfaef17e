#include "generator/games/keys/sounds.h"

#include "generator/select/tune.h"

/* A crash is a cymbal that rings on: the highs are this much louder, on the envelope's scale of 30 dB, in the
 * time after it than in the time before. A hi-hat or a snare has died away by then. */
#define CRASH_RISE 0.13
#define SWELL 0.1 /* what grows by more than this after its start is no cymbal */
#define CRASH_LEAST_LEVEL 0.6
#define RINGS_FROM_SECONDS 0.15
#define RINGS_FOR_SECONDS 0.3
#define BEFORE_CRASH_SECONDS 1.0
#define ATTACK_SECONDS 0.05

/* A weaker tone does not stand out enough for a player to hear what they are holding. */
#define LEAST_HELD_STRENGTH 0.15

/* The music has died down once its middle band has lost this much, which is 6 dB. No hold needs a longer
 * look. */
#define DYING_DOWN 0.2
#define LONGEST_RINGING_SECONDS 2.0

static void hear_drums(const wb_plan *plan, double time, wb_step *step) {
    const wb_onset_list *onsets = &plan->analysis->onsets;
    double reach = plan->tuning.moments.snap_seconds;
    size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, time - reach);
    for (; i < onsets->count && onsets->items[i].time <= time + reach; i++) {
        step->has_kick |= onsets->items[i].drums[WB_DRUM_KICK];
        step->has_snare |= onsets->items[i].drums[WB_DRUM_SNARE];
    }
}

static double mean_highs(const wb_analysis *analysis, double start, double seconds) {
    const wb_doubles *highs = &analysis->envelopes[WB_BAND_HIGH];
    int count = (int)lround(seconds * WB_ENVELOPE_RATE);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += wb_sample_at(highs->items, highs->count, start * WB_ENVELOPE_RATE + i);
    return sum / count;
}

static bool is_crash(const wb_analysis *analysis, double time) {
    double before = mean_highs(analysis, time - ATTACK_SECONDS - BEFORE_CRASH_SECONDS, BEFORE_CRASH_SECONDS);
    double attack = mean_highs(analysis, time, 2 * ATTACK_SECONDS);
    double ringing = mean_highs(analysis, time + RINGS_FROM_SECONDS, RINGS_FOR_SECONDS);
    return attack >= ringing - SWELL && ringing >= CRASH_LEAST_LEVEL && ringing - before >= CRASH_RISE;
}

static double ringing_from(const wb_analysis *analysis, double time) {
    const wb_doubles *middle = &analysis->envelopes[WB_BAND_MID];
    double start = (time + ATTACK_SECONDS) * WB_ENVELOPE_RATE;
    double least = fmax(wb_sample_at(middle->items, middle->count, start) - DYING_DOWN, DYING_DOWN);
    int count = 0;
    while (count < LONGEST_RINGING_SECONDS * WB_ENVELOPE_RATE &&
           wb_sample_at(middle->items, middle->count, start + count) > least)
        count++;
    return (double)count / WB_ENVELOPE_RATE;
}

static double longest_tone_at(const wb_plan *plan, double time) {
    const wb_peak_list *peaks = &plan->analysis->peaks;
    double reach = plan->tuning.moments.melody_seconds;
    double longest = 0;
    size_t i = WB_FIRST_FROM(peaks->items, peaks->count, time, time - reach);
    for (; i < peaks->count && peaks->items[i].time <= time + reach; i++)
        if (peaks->items[i].strength >= LEAST_HELD_STRENGTH)
            longest = fmax(longest, peaks->items[i].duration);
    return longest;
}

/* A rule on MIDI notes or on tones follows those. Any other follows the melody, and where that has no note it
 * holds what else rings. */
static void hear_tune(const wb_active_rule *active, double time, wb_step *step) {
    const wb_moment *moment = step->moment;
    wb_source_kind kind = active->rule->sources[moment->source].kind;
    if (kind == WB_ON_MIDI || kind == WB_ON_PEAK) {
        if (moment->frequency > 0)
            step->pitch = wb_nearest_note(moment->frequency);
        step->sustain = moment->duration;
        return;
    }
    wb_moment probe = {.time = time};
    wb_find_tune(active->plan, &probe);
    bool starts_a_note = probe.tune_seconds > 0;
    step->pitch = starts_a_note ? probe.tune : 0;
    step->sustain = starts_a_note ? probe.tune_seconds : longest_tone_at(active->plan, time);
}

static bool is_on_step(const wb_grid *grid, const wb_moment *moment, double steps_in_a_beat) {
    double step = wb_grid_seconds(grid, wb_round(moment->beats, steps_in_a_beat));
    return wb_grid_has_pulse(grid) && fabs(step - moment->time) <= WB_SAME_MOMENT;
}

static wb_step hear_step(const wb_active_rule *active, const wb_phrase *phrase, const wb_moment *moment) {
    const wb_plan *plan = active->plan;
    const wb_grid *grid = &plan->grid;
    double first_beat = phrase->model.first_beat + phrase->shift;
    wb_step step = {.moment = moment, .beat = moment->beats - first_beat};
    step.bar = wb_grid_position(grid, moment->beats + WB_BEAT_TOLERANCE).bar -
               wb_grid_position(grid, first_beat + WB_BEAT_TOLERANCE).bar;
    step.is_on_eighth = is_on_step(grid, moment, 2);
    step.is_on_beat = is_on_step(grid, moment, 1);
    step.is_downbeat = step.is_on_beat && wb_grid_position(grid, round(moment->beats)).beat == 1;

    double time = moment->time;
    if (moment->is_borrowed)
        time = wb_round_spawn(wb_grid_seconds(grid, moment->beats - phrase->shift));
    hear_drums(plan, time, &step);
    hear_tune(active, time, &step);
    step.ringing = ringing_from(plan->analysis, time);
    /* What rings from between the eighths is an open hi-hat. */
    step.has_crash = step.is_on_eighth && (step.has_kick || step.has_snare) && is_crash(plan->analysis, time);
    return step;
}

/* The melody's start is only roughly known, so two quick moments can both hear one note begin. */
static void give_each_note_once(const wb_plan *plan, wb_steps *steps) {
    for (size_t i = 1; i < steps->count; i++) {
        wb_step *earlier = &steps->items[i - 1];
        wb_step *later = &steps->items[i];
        double gap = later->moment->time - earlier->moment->time;
        bool ends_together =
            fabs(earlier->sustain - gap - later->sustain) < plan->tuning.moments.snap_seconds;
        if (!earlier->pitch || earlier->pitch != later->pitch || !ends_together)
            continue;
        wb_step *lighter = later->moment->weight > earlier->moment->weight ? earlier : later;
        lighter->pitch = 0;
        lighter->sustain = 0;
    }
}

wb_steps wb_hear_steps(const wb_active_rule *active, const wb_phrase *phrase, const wb_moments *moments) {
    wb_steps steps = {0};
    WB_EACH (moment, moments)
        WB_PUSH(&steps, hear_step(active, phrase, moment));
    give_each_note_once(active->plan, &steps);
    return steps;
}
