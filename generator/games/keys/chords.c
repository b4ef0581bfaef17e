/* The steps that are most worth it become chords, up to the phrase's share and never two close together. */
#include "generator/games/keys/accents.h"

/* What makes a step worth a chord, besides its weight, which adds up to 1. A crash outweighs all else, and a
 * downbeat the rest.
 */
#define CRASH_WORTH 8.0
#define DOWNBEAT_WORTH 4.0
#define TWO_SOUNDS_WORTH 1.0 /* the tune and a drum together, or both drums */
#define SNARE_WORTH 0.5
#define BEAT_WORTH 1.2

/* Jumps have this many times the chords, that much closer together. */
#define JUMPS_FACTOR 1.7
/* They stop short of this share of what a player of the difficulty keeps up. */
#define SHARE_OF_STAMINA 0.9
/* A roll or a trill has fewer, or its figure is lost among them. */
#define FIGURE_FACTOR 0.6
/* Music with too few sounds for this share of the rate gets more chords, but at most this many times as many:
 * beyond that, the single notes would be the accents. */
#define LEAST_SHARE_OF_RATE 0.8
#define MOST_SPARSE_FACTOR 2.0
/* Slower music than this, such as a voice alone, is meant to be calm, and chords would only hide its tune. */
#define FEWEST_STEPS_A_SECOND 1.6
/* Music this intense gets three keys for a crash or a phrase's first beat, where the hands allow that. */
#define INTENSE 0.7

static double chord_worth(const wb_step *step) {
    int sounds = step->has_kick + step->has_snare + (step->pitch != 0);
    return CRASH_WORTH * step->has_crash + DOWNBEAT_WORTH * step->is_downbeat +
           TWO_SOUNDS_WORTH * (sounds > 1) + SNARE_WORTH * step->has_snare + BEAT_WORTH * step->is_on_beat +
           fmin(step->moment->weight / 2, 1);
}

static bool is_near_a_chord(const wb_steps *steps, const wb_step *step, double seconds) {
    WB_EACH (other, steps)
        if (other->size > 1 && fabs(other->moment->time - step->moment->time) < seconds - WB_STEP_ROUNDING)
            return true;
    return false;
}

static int chord_size(const wb_accenter *self, const wb_step *step) {
    bool opens_phrase = step->is_downbeat && step->bar == 0;
    bool is_big = (step->has_crash || opens_phrase) && self->phrase->model.intensity >= INTENSE;
    return WB_MIN(is_big ? 3 : 2, self->plan->limits.most_down);
}

/* The share of chords that would bring the phrase to so many notes a second. */
static double share_to_reach(const wb_accenter *self, double notes_a_second) {
    const wb_phrase_model *model = &self->phrase->model;
    const wb_grid *grid = &self->active->plan->grid;
    double seconds = wb_grid_seconds(grid, model->end_beat) - wb_grid_seconds(grid, model->first_beat);
    return notes_a_second * seconds / (double)self->steps->count - 1;
}

static double pattern_factor(int pattern) {
    if (pattern == WB_PATTERN_JUMPS)
        return JUMPS_FACTOR;
    return wb_is_a_figure(pattern) ? FIGURE_FACTOR : 1;
}

static double chord_share(const wb_accenter *self, const wb_step *step) {
    double setting = wb_step_setting(self, WB_SET_CHORDS, step);
    double tiring = share_to_reach(self, SHARE_OF_STAMINA * self->plan->limits.most_notes_a_second);
    double in_pattern = fmin(pattern_factor(self->pattern) * setting, fmax(setting, tiring));
    double rate = wb_step_setting(self, WB_SET_RATE, step);
    bool is_slow_music = share_to_reach(self, FEWEST_STEPS_A_SECOND) > 0;
    if (isinf(rate) || is_slow_music)
        return in_pattern;
    double missing =
        share_to_reach(self, LEAST_SHARE_OF_RATE * rate * wb_step_setting(self, WB_SET_DENSITY, step));
    return fmax(in_pattern, fmin(missing, MOST_SPARSE_FACTOR * setting));
}

void wb_choose_chords(const wb_accenter *self) {
    WB_EACH (step, self->steps)
        step->size = 1;
    double closeness = fmax(pattern_factor(self->pattern), 1);
    wb_step_ranking order = {0};
    for (size_t i = 0; i < self->steps->count; i++)
        WB_PUSH(&order, (wb_ranked_step){chord_worth(&self->steps->items[i]), i});
    wb_sort_ranking(&order);
    size_t count = 0;
    WB_EACH (best, &order) {
        wb_step *step = &self->steps->items[best->index];
        double share = chord_share(self, step);
        bool is_wanted = wb_is_within_share(self, share, count) || (step->has_crash && share > 0);
        if (!is_wanted ||
            is_near_a_chord(self->steps, step, wb_step_setting(self, WB_SET_RECOVERY, step) / closeness))
            continue;
        step->size = chord_size(self, step);
        count++;
    }
    WB_CLEAR(&order);
}
