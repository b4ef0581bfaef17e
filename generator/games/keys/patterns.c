/* The choice rests on all that the rule hears in the phrase's original, and on that one's luck. So returning
 * music gets its pattern back, and a pattern that a player has learnt at one difficulty is there at the next.
 */
#include "generator/games/keys/patterns.h"

#include "base/random.h"
#include "generator/games/keys/sounds.h"

/* Luck multiplies a pattern's score by this, plus up to 1. One that suits a third as well can never win. */
#define LEAST_LUCK 0.5
enum { DRAW_LUCK = 100 }; /* apart from the draws of fingering.c */

/* A phrase with this many sounds a second is as busy as a stream needs. */
#define BUSY_SOUNDS_A_SECOND 7.0
/* An interval up to this many semitones is a step of a scale. */
enum { WIDEST_STEP = 3 };
/* Fewer notes than this say little of a tune's habits. */
#define FEWEST_TUNE_NOTES 6.0

/* Each runs from 0 to 1. */
typedef struct {
    double tune;        /* the share of its weight on notes of the tune */
    double drums;       /* and on the kick and the snare */
    double scales;      /* the share of the tune's notes that go on by step in one direction */
    double alternation; /* that go back to the note before the last */
    double repeats;     /* that repeat the last */
    double busyness;
    double intensity;
} phrase_traits;

/* A pattern's score is its `base`, plus each trait of the phrase times the pattern's liking for it. They are
 * set so that over a varied set of songs each pattern plays, and none has half of the phrases. */
typedef struct {
    double base;
    phrase_traits likes;
} pattern_taste;

static const pattern_taste tastes[WB_PATTERNS] = {
    [WB_PATTERN_MELODY] = {0.1, {.tune = 0.95}},
    [WB_PATTERN_DRUMS] = {0.15, {.drums = 1.2, .tune = -0.4}},
    [WB_PATTERN_STREAM] = {0.42, {.busyness = 0.45}},
    [WB_PATTERN_ROLL] = {0.4, {.busyness = 0.3, .scales = 1}},
    [WB_PATTERN_TRILL] = {0.42, {.busyness = 0.22, .alternation = 1.1}},
    [WB_PATTERN_JUMPS] = {0.05, {.drums = 0.3, .intensity = 0.65}},
    [WB_PATTERN_JACKS] = {0.35, {.drums = 0.2, .repeats = 0.9}},
};

static void measure_tune(const wb_steps *steps, phrase_traits *traits) {
    int last = 0;
    int before_last = 0;
    double notes = 0;
    WB_EACH (step, steps) {
        if (!step->pitch)
            continue;
        int interval = step->pitch - last;
        bool goes_on = before_last && interval * (last - before_last) > 0;
        traits->scales += goes_on && abs(interval) <= WIDEST_STEP;
        traits->alternation += interval != 0 && step->pitch == before_last;
        traits->repeats += interval == 0;
        notes++;
        before_last = last;
        last = step->pitch;
    }
    notes = fmax(notes, FEWEST_TUNE_NOTES);
    traits->scales /= notes;
    traits->alternation /= notes;
    traits->repeats /= notes;
}

static phrase_traits measure_traits(const wb_active_rule *active, const wb_phrase *phrase) {
    const wb_phrase_model *model = &phrase->model;
    wb_moments moments = {0};
    wb_gather_moments(active, model->first_beat, model->end_beat, &moments);
    wb_steps steps = wb_hear_steps(active, phrase, &moments);
    const wb_grid *grid = &active->plan->grid;
    double seconds = wb_grid_seconds(grid, model->end_beat) - wb_grid_seconds(grid, model->first_beat);
    phrase_traits traits = {.intensity = model->intensity};
    traits.busyness = fmin((double)steps.count / fmax(seconds * BUSY_SOUNDS_A_SECOND, 1), 1);
    double total_weight = 0;
    WB_EACH (step, &steps)
        total_weight += step->moment->weight;
    WB_EACH (step, &steps) {
        double share = step->moment->weight / total_weight;
        traits.tune += step->pitch ? share : 0;
        traits.drums += step->has_kick || step->has_snare ? share : 0;
    }
    measure_tune(&steps, &traits);
    WB_CLEAR(&steps);
    WB_CLEAR(&moments);
    return traits;
}

/* Never 0, so that a rule with one pattern always plays it. */
static double suitability(const pattern_taste *taste, const phrase_traits *traits) {
    const phrase_traits *likes = &taste->likes;
    double liking = likes->tune * traits->tune + likes->drums * traits->drums +
                    likes->scales * traits->scales + likes->alternation * traits->alternation +
                    likes->repeats * traits->repeats + likes->busyness * traits->busyness +
                    likes->intensity * traits->intensity;
    return taste->base + fmax(liking, 0);
}

static double weight_in_rule(const wb_keys_rule *rule, int pattern, wb_curve_input input) {
    double weight = rule->patterns.count ? 0 : 1;
    WB_EACH (option, &rule->patterns)
        if (option->index == pattern)
            weight += wb_curve_at(&option->weight, input);
    return weight;
}

int wb_choose_pattern(const wb_active_rule *active, const wb_passage *passage) {
    phrase_traits traits = measure_traits(active, passage->phrase);
    wb_curve_input input = wb_curve_input_for_phrase(active->scope, passage->phrase);
    uint64_t key = wb_phrase_key(active, passage->seed, passage->phrase);
    double best_score = 0;
    int best = WB_NOT_GIVEN;
    for (int pattern = 0; pattern < WB_PATTERNS; pattern++) {
        double luck = LEAST_LUCK + wb_random(wb_key_text(key, wb_pattern_names[pattern]), DRAW_LUCK);
        double weight = weight_in_rule(active->rule->game, pattern, input);
        double score = weight * suitability(&tastes[pattern], &traits) * luck;
        if (score > best_score) {
            best_score = score;
            best = pattern;
        }
    }
    return best;
}
