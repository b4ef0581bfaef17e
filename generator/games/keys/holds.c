/* The longest sounds are held, for as long as they sound and the notes after them allow. */
#include "generator/games/keys/accents.h"

/* A long note that is held for less than this share of it does not feel like that note. */
#define LEAST_SHARE_HELD 0.25
/* The tune's long notes are held before any other sound's. */
#define TUNE_PREFERENCE 2.0

/* A phrase with too few long notes is made up to this part of its share, or it would be nothing but taps. */
#define LEAST_PART_OF_HOLDS 0.18
/* Most phrases have many notes that are only just long enough, so those fill only this part of the share. */
#define PART_FOR_SHORTER_NOTES 0.5
/* A note that anyone would call long. A roll or a trill gives way only to such a one. */
#define LONG_NOTE_SECONDS 0.6

/* A hold ends on one of these, where a player expects it. */
static double steps_in_a_beat(const wb_grid *grid, const wb_steps *steps) {
    double lean_to_triplets = 0;
    WB_EACH (step, steps)
        lean_to_triplets += wb_beats_off_step(step->moment->beats, WB_SIXTEENTHS) -
                            wb_beats_off_step(step->moment->beats, WB_TRIPLETS);
    return wb_grid_has_pulse(grid) && lean_to_triplets > 0 ? WB_TRIPLETS : WB_SIXTEENTHS;
}

/* Playing on around a hold is awkward in the middle of a figure, and where the hold starts on a weak step. */
static double overlap_for(const wb_accenter *self, const wb_step *held, double sustain) {
    bool starts_firmly = held->is_on_beat || (held->pitch && held->is_on_eighth);
    bool has_pulse = wb_grid_has_pulse(&self->active->plan->grid);
    bool breaks_figure = wb_is_a_figure(self->pattern) && sustain < LONG_NOTE_SECONDS;
    if (breaks_figure || (has_pulse && !starts_firmly))
        return 0;
    return wb_step_setting(self, WB_SET_OVERLAP, held);
}

/* The time of what a hold must be let go before: the tune's next note, a chord that needs its key, one moment
 * more than may overlap it, or the end of the phrase. */
static double end_of_room(const wb_accenter *self, size_t index, double sustain) {
    const wb_step *held = &self->steps->items[index];
    const wb_keys_rule *rule = self->active->rule->game;
    int most_down = WB_MIN(self->plan->limits.most_down, wb_count_lanes(rule->lanes));
    double overlap = overlap_for(self, held, sustain);
    double end = fmin(self->phrase->end, self->active->plan->analysis->track.duration);
    for (size_t i = index + 1; i < self->steps->count; i++) {
        const wb_step *step = &self->steps->items[i];
        bool ends_the_note = held->pitch && step->pitch;
        if (ends_the_note || step->hold > 0 || step->size >= most_down || (double)(i - index) > overlap)
            return fmin(step->moment->time, end);
    }
    return end;
}

/* For a sound that lasts so many seconds. It is 0 if that cannot be a hold. */
static double hold_length(const wb_accenter *self, size_t index, double sustain) {
    const wb_step *step = &self->steps->items[index];
    const wb_grid *grid = &self->active->plan->grid;
    double time = step->moment->time;
    double shortest = wb_step_setting(self, WB_SET_SHORTEST_HOLD, step);
    if (sustain < shortest)
        return 0;
    double letting_go = fmax(self->plan->limits.same_key_seconds / 2, WB_RELEASE_SECONDS + WB_STEP_ROUNDING);
    double steps = steps_in_a_beat(grid, self->steps);
    double sounds_until = wb_round(wb_grid_beats(grid, time + sustain), steps);
    double last_step = floor(wb_grid_beats(grid, end_of_room(self, index, sustain) - letting_go) * steps);
    double end = wb_round_spawn(wb_grid_seconds(grid, fmin(sounds_until, last_step / steps)));
    double length = wb_round_spawn(end - time);
    return length >= shortest ? length : 0;
}

static double sustained_length(const wb_accenter *self, size_t index) {
    double sustain = self->steps->items[index].sustain;
    double length = hold_length(self, index, sustain);
    return length >= LEAST_SHARE_HELD * sustain ? length : 0;
}

static double long_note_length(const wb_accenter *self, size_t index) {
    const wb_step *step = &self->steps->items[index];
    return step->pitch && step->sustain >= LONG_NOTE_SECONDS ? sustained_length(self, index) : 0;
}

static bool is_under_a_hold(const wb_steps *steps, size_t index) {
    double time = steps->items[index].moment->time;
    for (size_t i = 0; i < index; i++)
        if (steps->items[i].hold > 0 &&
            steps->items[i].moment->time + steps->items[i].hold + WB_LIFT_SECONDS >= time)
            return true;
    return false;
}

/* For a phrase of short notes: a gap that its music sounds through, or the start of a bar. */
static double ringing_length(const wb_accenter *self, size_t index) {
    const wb_step *step = &self->steps->items[index];
    bool stops_at_next = index + 1 < self->steps->count && !step->is_downbeat;
    double gap = stops_at_next ? step[1].moment->time - step->moment->time : INFINITY;
    return hold_length(self, index, fmin(step->ringing, gap - WB_RELEASE_SECONDS));
}

/* By its beats, since milliseconds would settle a tie by how the times happen to be rounded. */
static double worth_of_hold(const wb_accenter *self, const wb_step *step, double seconds) {
    if (seconds == 0)
        return 0;
    double beats =
        wb_grid_beats(&self->active->plan->grid, step->moment->time + seconds) - step->moment->beats;
    return (step->pitch ? TUNE_PREFERENCE : 1) * fmax(round(beats * WB_SIXTEENTHS * WB_TRIPLETS), 1);
}

typedef double length_finder(const wb_accenter *self, size_t index);

/* One at a time and the longest first, until the phrase has so much of its share of holds. */
static void add_holds(const wb_accenter *self, length_finder *length_of, double part_of_share) {
    wb_step_ranking order = {0};
    size_t count = 0;
    for (size_t i = 0; i < self->steps->count; i++) {
        const wb_step *step = &self->steps->items[i];
        if (step->hold > 0)
            count++;
        else
            WB_PUSH(&order, (wb_ranked_step){worth_of_hold(self, step, length_of(self, i)), i});
    }
    wb_sort_ranking(&order);
    WB_EACH (best, &order) {
        wb_step *step = &self->steps->items[best->index];
        double share = part_of_share * wb_step_setting(self, WB_SET_HOLDS, step);
        if (best->worth == 0 || !wb_is_within_share(self, share, count) ||
            is_under_a_hold(self->steps, best->index))
            continue;
        step->hold = length_of(self, best->index);
        count += step->hold > 0;
    }
    WB_CLEAR(&order);
}

void wb_choose_holds(const wb_accenter *self) {
    add_holds(self, long_note_length, 1);
    add_holds(self, sustained_length, PART_FOR_SHORTER_NOTES);
    add_holds(self, ringing_length, LEAST_PART_OF_HOLDS);
}
