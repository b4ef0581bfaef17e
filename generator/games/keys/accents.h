/* Which steps of a phrase are chords (chords.c), and which are held (holds.c). */
#ifndef WB_GENERATOR_GAMES_KEYS_ACCENTS_H
#define WB_GENERATOR_GAMES_KEYS_ACCENTS_H

#include "generator/games/keys/plan.h"
#include "generator/games/keys/sounds.h"

/* The most by which rounding can change the seconds between two steps. */
#define WB_STEP_ROUNDING (2 * WB_MILLISECOND)

typedef struct {
    const wb_keys_plan *plan;
    const wb_active_rule *active;
    const wb_phrase *phrase;
    int pattern;
    wb_steps *steps;
} wb_accenter;

/* Sets each step's `size`. */
void wb_choose_chords(const wb_accenter *self);
/* Sets each step's `hold`, once the chords are chosen. */
void wb_choose_holds(const wb_accenter *self);

/* What those two share. */

typedef struct {
    double worth;
    size_t index;
} wb_ranked_step;

typedef WB_LIST(wb_ranked_step) wb_step_ranking;

/* The worthiest first. */
void wb_sort_ranking(wb_step_ranking *ranking);

double wb_step_setting(const wb_accenter *self, int setting, const wb_step *step);

/* Whether a share of the phrase's steps reaches to one that has so many before it. */
bool wb_is_within_share(const wb_accenter *self, double share, size_t count_before);

/* A pattern that is lost if too much breaks into it. */
static inline bool wb_is_a_figure(int pattern) {
    return pattern == WB_PATTERN_ROLL || pattern == WB_PATTERN_TRILL;
}

#endif
