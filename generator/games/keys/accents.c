#include "generator/games/keys/accents.h"

/* What makes a step worth a chord, besides its strength from 0 to 1. Each outweighs all that come after it.
 */
#define CRASH_WORTH 8.0
#define DOWNBEAT_WORTH 4.0
#define TWO_SOUNDS_WORTH 1.0 /* the tune and a drum together, or both drums */
#define SNARE_WORTH 0.5
#define BEAT_WORTH 0.7

/* Jumps have this many times the chords, that much closer together. */
#define JUMPS_FACTOR 2.0
/* Music this intense gets three keys for a crash or a phrase's first beat, where the hands allow that. */
#define INTENSE 0.7

/* A hold ends on a sixteenth, where a player expects it and other games can write it. */
#define HOLD_STEPS 4.0
/* A long note that is held for less than this share of it does not feel like that note. */
#define LEAST_SHARE_HELD 0.25
/* The tune's long notes are held before any other sound's. */
#define TUNE_PREFERENCE 2.0

#define ROUNDING_SECONDS (2 * WB_MILLISECOND)

typedef struct {
    const wb_keys_plan *plan;
    const wb_active_rule *active;
    const wb_phrase *phrase;
    wb_steps *steps;
} accenter;

typedef struct {
    double worth;
    size_t index;
} ranked_step;

typedef WB_LIST(ranked_step) ranking;

static int compare_ranks(const void *a, const void *b) {
    const ranked_step *first = a;
    const ranked_step *second = b;
    if (first->worth != second->worth)
        return WB_COMPARE(second->worth, first->worth);
    return WB_COMPARE(first->index, second->index);
}

/* It is read at the step, so that a region inside the phrase has its say, and at the intensity of the
 * phrase's original, so that a repeat comes out alike. */
static double setting_at(const accenter *self, int setting, const wb_step *step) {
    wb_curve_input input = wb_curve_input_for_phrase(self->active->scope, self->phrase);
    input.time = step->moment->time;
    return wb_setting_at(self->active->plan, self->active->rule, setting, input);
}

/* Whether a setting's share of the phrase reaches to a step that has so many before it. */
static bool is_within_share(const accenter *self, double share, size_t count_before) {
    return (double)count_before + 0.5 <= share * (double)self->steps->count;
}

static double chord_worth(const wb_step *step) {
    int sounds = step->has_kick + step->has_snare + (step->pitch != 0);
    return CRASH_WORTH * step->has_crash + DOWNBEAT_WORTH * step->is_downbeat +
           TWO_SOUNDS_WORTH * (sounds > 1) + SNARE_WORTH * step->has_snare + BEAT_WORTH * step->is_on_beat +
           fmin(step->moment->weight / 2, 1);
}

static bool is_near_a_chord(const wb_steps *steps, const wb_step *step, double seconds) {
    WB_EACH (other, steps)
        if (other->size > 1 && fabs(other->moment->time - step->moment->time) < seconds - ROUNDING_SECONDS)
            return true;
    return false;
}

static int chord_size(const accenter *self, const wb_step *step) {
    bool opens_phrase = step->is_downbeat && step->bar == 0;
    bool is_big = (step->has_crash || opens_phrase) && self->phrase->model.intensity >= INTENSE;
    return WB_MIN(is_big ? 3 : 2, self->plan->limits.most_down);
}

static void choose_chords(const accenter *self, int pattern) {
    double factor = pattern == WB_PATTERN_JUMPS ? JUMPS_FACTOR : 1;
    ranking order = {0};
    for (size_t i = 0; i < self->steps->count; i++)
        WB_PUSH(&order, (ranked_step){chord_worth(&self->steps->items[i]), i});
    WB_SORT(&order, compare_ranks);
    size_t count = 0;
    WB_EACH (best, &order) {
        wb_step *step = &self->steps->items[best->index];
        double share = factor * setting_at(self, WB_SET_CHORDS, step);
        bool is_wanted = is_within_share(self, share, count) || (step->has_crash && share > 0);
        if (!is_wanted ||
            is_near_a_chord(self->steps, step, setting_at(self, WB_SET_RECOVERY, step) / factor))
            continue;
        step->size = chord_size(self, step);
        count++;
    }
    WB_CLEAR(&order);
}

/* The time of what a hold must be let go before: the tune's next note, a chord that needs its key, one moment
 * more than may overlap it, or the end of the phrase. */
static double end_of_room(const accenter *self, size_t index) {
    const wb_step *held = &self->steps->items[index];
    const wb_keys_rule *rule = self->active->rule->game;
    int most_down = WB_MIN(self->plan->limits.most_down, wb_count_lanes(rule->lanes));
    double overlap = setting_at(self, WB_SET_OVERLAP, held);
    double end = fmin(self->phrase->end, self->active->plan->analysis->track.duration);
    for (size_t i = index + 1; i < self->steps->count; i++) {
        const wb_step *step = &self->steps->items[i];
        bool ends_the_note = held->pitch && step->pitch;
        if (ends_the_note || step->hold > 0 || step->size >= most_down || (double)(i - index) > overlap)
            return fmin(step->moment->time, end);
    }
    return end;
}

/* 0 if it cannot be a hold. */
static double hold_length(const accenter *self, size_t index) {
    const wb_step *step = &self->steps->items[index];
    const wb_grid *grid = &self->active->plan->grid;
    double time = step->moment->time;
    double letting_go = fmax(self->plan->limits.same_key_seconds / 2, WB_RELEASE_SECONDS + ROUNDING_SECONDS);
    double sounds_until = wb_round(wb_grid_beats(grid, time + step->sustain), HOLD_STEPS);
    double room_until =
        floor(wb_grid_beats(grid, end_of_room(self, index) - letting_go) * HOLD_STEPS) / HOLD_STEPS;
    double length =
        wb_round_spawn(wb_round_spawn(wb_grid_seconds(grid, fmin(sounds_until, room_until))) - time);
    double shortest = setting_at(self, WB_SET_SHORTEST_HOLD, step);
    bool is_long = step->sustain >= shortest && length >= fmax(shortest, LEAST_SHARE_HELD * step->sustain);
    return is_long ? length : 0;
}

static bool is_under_a_hold(const wb_steps *steps, size_t index) {
    double time = steps->items[index].moment->time;
    for (size_t i = 0; i < index; i++)
        if (steps->items[i].hold > 0 && steps->items[i].moment->time + steps->items[i].hold >= time)
            return true;
    return false;
}

/* One at a time, and the longest first. */
static void choose_holds(const accenter *self) {
    ranking order = {0};
    for (size_t i = 0; i < self->steps->count; i++) {
        double preference = self->steps->items[i].pitch ? TUNE_PREFERENCE : 1;
        WB_PUSH(&order, (ranked_step){preference * hold_length(self, i), i});
    }
    WB_SORT(&order, compare_ranks);
    size_t count = 0;
    WB_EACH (best, &order) {
        wb_step *step = &self->steps->items[best->index];
        if (best->worth == 0 || !is_within_share(self, setting_at(self, WB_SET_HOLDS, step), count) ||
            is_under_a_hold(self->steps, best->index))
            continue;
        step->hold = hold_length(self, best->index);
        count += step->hold > 0;
    }
    WB_CLEAR(&order);
}

void wb_choose_chords_and_holds(const wb_keys_plan *plan, const wb_active_rule *active,
                                const wb_passage *passage, wb_steps *steps) {
    accenter self = {plan, active, passage->phrase, steps};
    WB_EACH (step, steps)
        step->size = 1;
    choose_chords(&self, passage->pattern);
    choose_holds(&self);
}
