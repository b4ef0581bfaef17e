/* In the first revision, a seed gives the whole track a schedule of formations. A region with its own seed
 * takes its part of another schedule, so it changes nothing around it. Later revisions use palette.c. */
#include "generator/games/ship/formations.h"

#include "base/random.h"
#include "generator/games/ship/palette.h"

/* Apart from the draws that line.c and pieces.c make with a phrase's key. */
enum { DRAW_LUCK = 100 };

typedef struct {
    const wb_ship_plan *plan;
    const wb_active_rule *active;
    long long seed;
    double *penalties; /* for each of the recipe's formations, for having played lately */
} scheduler;

typedef enum { SUITED_TO_OCCASION, SUITED_TO_ANY_PHRASE, SUITED_OR_NOT } eligibility;

static bool is_eligible(const wb_formation *formation, const wb_phrase *phrase, double intensity,
                        eligibility wanted) {
    if (wanted == SUITED_OR_NOT)
        return true;
    wb_occasion occasion = wanted == SUITED_TO_OCCASION ? phrase->occasion : WB_FOR_ANY;
    return formation->occasion == occasion && wb_interval_holds(formation->intensity, intensity);
}

/* By its weight, its luck and its penalty. WB_NOT_GIVEN if none is eligible. */
static int best_formation(const scheduler *self, const wb_phrase *phrase, eligibility wanted) {
    const wb_active_rule *active = self->active;
    wb_curve_input input = wb_curve_input_for_phrase(active->scope, phrase);
    uint64_t key = wb_phrase_key(active, self->seed, phrase);
    double best_score = 0;
    int best = WB_NOT_GIVEN;
    WB_EACH (option, &wb_ship_rule_of(active)->formations) {
        const wb_formation *formation = &self->plan->recipe->formations[option->index];
        if (!is_eligible(formation, phrase, input.intensity, wanted))
            continue;
        double luck = self->plan->tuning.formations.least_luck +
                      wb_random(wb_key_text(key, formation->name), DRAW_LUCK);
        double score = wb_curve_at(&option->weight, input) * luck / (1 + self->penalties[option->index]);
        if (score > best_score) {
            best_score = score;
            best = option->index;
        }
    }
    return best;
}

/* A drop or a lull gets its own. Returning music gets back what it had, unless that was for an occasion. */
static int formation_for(const scheduler *self, const wb_phrase *phrase, int original_formation) {
    int chosen =
        phrase->occasion != WB_FOR_ANY ? best_formation(self, phrase, SUITED_TO_OCCASION) : WB_NOT_GIVEN;
    if (chosen != WB_NOT_GIVEN)
        return chosen;
    if (original_formation != WB_NOT_GIVEN &&
        self->plan->recipe->formations[original_formation].occasion == WB_FOR_ANY)
        return original_formation;
    chosen = best_formation(self, phrase, SUITED_TO_ANY_PHRASE);
    if (chosen != WB_NOT_GIVEN)
        return chosen;
    return best_formation(self, phrase, SUITED_OR_NOT);
}

static void update_penalties(const scheduler *self, int played) {
    const wb_formation_tuning *tuning = &self->plan->tuning.formations;
    for (size_t i = 0; i < self->plan->recipe->formation_count; i++) {
        if ((int)i == played)
            self->penalties[i] += tuning->repeat_penalty;
        else
            self->penalties[i] *= tuning->penalty_decay;
    }
}

static void draw_schedule(wb_ship_plan *plan, const wb_active_rule *active, long long seed) {
    size_t phrase_count = plan->common->phrases.count;
    int *formations = plan->schedule.formations ? plan->schedule.formations : WB_NEW(int, phrase_count);
    plan->schedule = (wb_formation_schedule){active->rule, active->scope, seed, formations};
    scheduler self = {plan, active, seed, WB_NEW(double, plan->recipe->formation_count)};
    for (size_t i = 0; i < phrase_count; i++) {
        const wb_phrase *phrase = &plan->common->phrases.items[i];
        formations[i] =
            formation_for(&self, phrase, phrase->original < i ? formations[phrase->original] : WB_NOT_GIVEN);
        update_penalties(&self, formations[i]);
    }
    wb_free(self.penalties);
}

void wb_choose_formation(wb_ship_plan *plan, const wb_active_rule *active, wb_passage *passage) {
    if (!wb_has_formations(active) || passage->pattern != WB_NOT_GIVEN)
        return;
    passage->has_own_pattern = true;
    size_t phrase = (size_t)(passage->phrase - plan->common->phrases.items);
    if (plan->tuning.formations.follows_the_arc) {
        passage->pattern =
            wb_palette_formation(plan, active, passage, plan->replaced ? plan->replaced[phrase] : NULL);
        return;
    }
    const wb_formation_schedule *schedule = &plan->schedule;
    if (schedule->rule != active->rule || schedule->scope != active->scope || schedule->seed != passage->seed)
        draw_schedule(plan, active, passage->seed);
    passage->pattern = schedule->formations[phrase];
}

const wb_formation *wb_passage_formation(const wb_ship_plan *plan, const wb_active_rule *active,
                                         const wb_passage *passage) {
    if (!wb_has_formations(active))
        return &wb_ship_rule_of(active)->own;
    return passage->pattern == WB_NOT_GIVEN ? NULL : &plan->recipe->formations[passage->pattern];
}
