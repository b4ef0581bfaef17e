/* Each time the model has spoken, a comb of evenly spaced teeth is laid over its beat activations at every
 * tempo and phase. The comb that fits best is carried forward to the present. The counts then hurry or hang
 * back until they are in step with it. */
#include "viewer/live/beat.h"

#include "base/numbers.h"
#include "viewer/live/frame_rate.h"

#define SLOWEST_BPM 60.0
#define FASTEST_BPM 200.0
#define FIRST_BPM 120.0
#define TEMPO_STEP 1.004 /* over eight seconds, the nearest is at most 16 ms out */
#define PHASE_STEP_FRAMES 0.5

/* A tooth counts for less as it ages, so that a new tempo takes over in a few seconds. */
#define MEMORY_SECONDS 3.0
/* What each tooth must find to be worth having. Without it, double the tempo would never fit worse. */
#define TOOTH_COST 0.25

/* A comb that carries on the running beat is preferred by this much, and so is the same bar line. It carries
 * on if its tempo and its phase are within these shares. */
#define BEAT_LOYALTY 1.15
#define BAR_LOYALTY 1.6
#define SAME_TEMPO_SHARE 0.04
#define SAME_PHASE_SHARE 0.15

/* The mean activation under the teeth at which a beat is heard, and at which it is lost again. */
#define HEARD_ACTIVATION 0.35
#define LOST_ACTIVATION 0.2

/* A count makes up its error with this time constant, but keeps within these multiples of its rate. */
#define STEERING_SECONDS 0.15
#define SLOWEST_STEERING 0.25
#define FASTEST_STEERING 3.0

enum { USUAL_METER = 4, WALTZ_METER = 3, FEWEST_TEETH = 4 };
/* Most music that a machine can follow is in four. */
#define WALTZ_HANDICAP 0.8

/* In frames of the pulse. */
typedef struct {
    double period;
    double phase; /* how long before the newest frame the last tooth is */
} comb;

/* The weighted mean of the activations under a comb's teeth, and the sum of the weights. */
typedef struct {
    double mean;
    double weight;
} comb_fit;

/* The activations, the newest first. */
typedef struct {
    double values[WB_RECENT_PULSE_FRAMES];
    size_t count;
} activations;

wb_running_beat wb_running_beat_start(void) {
    double rate = FIRST_BPM / 60;
    return (wb_running_beat){
        .beats.rate = rate, .bars.rate = rate / USUAL_METER, .beat_seconds = 1 / rate, .meter = USUAL_METER};
}

static comb_fit fit_comb(const activations *heard, comb teeth) {
    double fading = exp(-teeth.period / WB_SLOW_RATE / MEMORY_SECONDS);
    double weight = 1;
    double sum = 0;
    comb_fit fit = {0};
    for (int tooth = 0; teeth.phase + tooth * teeth.period < (double)heard->count; tooth++) {
        sum += weight * wb_sample_at(heard->values, heard->count, teeth.phase + tooth * teeth.period);
        fit.weight += weight;
        weight *= fading;
    }
    fit.mean = fit.weight > 0 ? sum / fit.weight : 0;
    return fit;
}

/* The beats from a comb's last tooth to the present. */
static double beats_since(comb teeth, const wb_recent_pulse *pulse) {
    return (teeth.phase + pulse->age * WB_SLOW_RATE) / teeth.period;
}

static bool carries_on(const wb_running_beat *beat, comb teeth, const wb_recent_pulse *pulse) {
    return beat->is_heard && fabs(teeth.period / WB_SLOW_RATE / beat->beat_seconds - 1) < SAME_TEMPO_SHARE &&
           fabs(remainder(beats_since(teeth, pulse) - beat->beats_into_bar, 1)) < SAME_PHASE_SHARE;
}

static comb find_best_comb(const wb_running_beat *beat, const activations *heard,
                           const wb_recent_pulse *pulse) {
    int tempo_count = (int)ceil(log(FASTEST_BPM / SLOWEST_BPM) / log(TEMPO_STEP));
    comb best = {0};
    double best_score = -INFINITY;
    for (int tempo = 0; tempo <= tempo_count; tempo++) {
        comb teeth = {.period = 60 / FASTEST_BPM * WB_SLOW_RATE * pow(TEMPO_STEP, tempo)};
        for (int step = 0; step * PHASE_STEP_FRAMES < teeth.period; step++) {
            teeth.phase = step * PHASE_STEP_FRAMES;
            comb_fit fit = fit_comb(heard, teeth);
            double loyalty = carries_on(beat, teeth, pulse) ? BEAT_LOYALTY : 1;
            double score = (loyalty * fit.mean - TOOTH_COST) * fit.weight;
            if (score > best_score) {
                best_score = score;
                best = teeth;
            }
        }
    }
    return best;
}

/* Finds which of the teeth are bar lines, with a coarser comb on the downbeat activations. */
static void place_in_bar(wb_running_beat *beat, comb teeth, const wb_recent_pulse *pulse) {
    activations heard = {.count = pulse->count};
    for (size_t i = 0; i < pulse->count; i++)
        heard.values[i] = pulse->frames[pulse->count - 1 - i].downbeat;

    const wb_running_beat before = *beat;
    double best_score = -INFINITY;
    for (int meter = WALTZ_METER; meter <= USUAL_METER; meter++) {
        for (int back = 0; back < meter; back++) {
            comb lines = {.period = meter * teeth.period, .phase = teeth.phase + back * teeth.period};
            double place = back + beats_since(teeth, pulse);
            double score = fit_comb(&heard, lines).mean * (meter == WALTZ_METER ? WALTZ_HANDICAP : 1);
            if (meter == before.meter && fabs(remainder(place - before.beats_into_bar, meter)) < 0.5)
                score *= BAR_LOYALTY;
            if (score > best_score) {
                best_score = score;
                beat->meter = meter;
                beat->beats_into_bar = fmod(place, meter);
            }
        }
    }
}

static void follow_pulse(wb_running_beat *beat, const wb_recent_pulse *pulse) {
    activations heard = {.count = pulse->count};
    for (size_t i = 0; i < pulse->count; i++)
        heard.values[i] = pulse->frames[pulse->count - 1 - i].beat;

    comb teeth = find_best_comb(beat, &heard, pulse);
    double needed = beat->is_heard ? LOST_ACTIVATION : HEARD_ACTIVATION;
    bool has_enough_teeth = teeth.phase + (FEWEST_TEETH - 1) * teeth.period < (double)pulse->count;
    beat->is_heard = has_enough_teeth && fit_comb(&heard, teeth).mean >= needed;
    if (!beat->is_heard)
        return;
    beat->beat_seconds = teeth.period / WB_SLOW_RATE;
    place_in_bar(beat, teeth, pulse);
}

/* Sets the rate that takes a count toward a place, give or take a whole number. */
static void steer(wb_running_count *running, double place, double usual_rate) {
    double error = remainder(place - running->count, 1);
    running->rate = wb_clamp(usual_rate + error / STEERING_SECONDS, SLOWEST_STEERING * usual_rate,
                             FASTEST_STEERING * usual_rate);
}

void wb_running_beat_step(wb_running_beat *beat, const wb_recent_pulse *pulse, bool is_playing) {
    beat->beats.count += beat->beats.rate * WB_FRAME_SECONDS;
    beat->bars.count += beat->bars.rate * WB_FRAME_SECONDS;
    beat->beats_into_bar = fmod(beat->beats_into_bar + WB_FRAME_SECONDS / beat->beat_seconds, beat->meter);
    if (!is_playing)
        beat->is_heard = false;
    else if (pulse)
        follow_pulse(beat, pulse);
    steer(&beat->beats, beat->beats_into_bar, 1 / beat->beat_seconds);
    steer(&beat->bars, beat->beats_into_bar / beat->meter, 1 / (beat->beat_seconds * beat->meter));
}
