#include "generator/compose/rhythm.h"

#include "base/numbers.h"
#include "generator/scopes.h"

#define SAME_RHYTHM 0.75    /* of the weight, in both passages */
#define SAME_INTENSITY 0.06 /* a repeat this close keeps the density that it had */
#define ACCENT_SPREAD 0.5   /* accents are at least this share of their mean distance apart */
#define LONGEST_CELL_SECONDS 4.0
#define ROUNDING 2e-3 /* of two times */

typedef struct {
    double weight;
    size_t index;
} ranked;

typedef WB_LIST(ranked) ranking;

static int compare_ranks(const void *a, const void *b) {
    const ranked *first = a, *second = b;
    return first->weight != second->weight ? WB_COMPARE(second->weight, first->weight)
                                           : WB_COMPARE(first->index, second->index);
}

static void rank(const wb_moments *moments, size_t from, size_t to, ranking *order) {
    order->count = 0;
    for (size_t i = from; i < to; i++)
        WB_PUSH(order, (ranked){moments->items[i].weight, i});
    WB_SORT(order, compare_ranks);
}

static size_t times_before(const wb_doubles *times, double time) {
    return wb_count_below(times->items, times->count, sizeof(double), time);
}

static size_t times_near(const wb_doubles *times, double time, double distance) {
    return times_before(times, time + distance) - times_before(times, time - distance);
}

bool wb_crowds(const wb_doubles *times, double time, double distance) {
    return times_near(times, time, distance - ROUNDING) > times_near(times, time, WB_SAME_MOMENT);
}

double wb_least_gap(const wb_voice *voice, double time) {
    const wb_rule *rule = voice->rule;
    wb_curve_input at = wb_voice_at(voice, time);
    double gap = wb_curve_at(&rule->min_gap_seconds, at,
                             wb_length_seconds(rule->min_gap_beats, &voice->plan->grid, time));
    return fmax(gap, wb_setting_at(voice->plan, rule, WB_SET_SPACING, at)) - ROUNDING;
}

static bool has_room(const wb_moments *moments, size_t index, double gap, bool among_accents) {
    double time = moments->items[index].time;
    for (size_t i = index; i-- && time - moments->items[i].time < gap;)
        if (among_accents ? moments->items[i].accent : moments->items[i].chosen)
            return false;
    for (size_t i = index + 1; i < moments->count && moments->items[i].time - time < gap; i++)
        if (among_accents ? moments->items[i].accent : moments->items[i].chosen)
            return false;
    return true;
}

/* Puts the origin's moments in the place of the phrase's own, if they agree. Each keeps the origin's
 * weight and pitch, so that it is chosen and placed alike, and takes its cause from what sounds now. */
static bool borrow_rhythm(const wb_voice *voice, const wb_phrase *phrase, wb_moments *own) {
    const wb_grid *grid = &voice->plan->grid;
    const wb_phrase *origin = &voice->plan->phrases.items[phrase->origin];
    wb_moments model = {0};
    wb_gather_moments(voice, origin->first_beat, origin->end_beat, &model);
    double shared = 0, total = 0;
    WB_EACH (moment, own)
        total += moment->weight;
    WB_EACH (moment, &model) {
        moment->beats += phrase->shift;
        moment->time = wb_round(wb_grid_seconds(grid, moment->beats), WB_SPAWN_STEPS);
        size_t at = WB_FIRST_FROM(own->items, own->count, time, moment->time - WB_SAME_MOMENT / 2);
        moment->ghost = at == own->count || own->items[at].time > moment->time + WB_SAME_MOMENT / 2;
        total += moment->time >= phrase->start && moment->time < phrase->end ? moment->weight : 0;
        if (!moment->ghost) {
            wb_moment heard = own->items[at];
            shared += heard.weight + moment->weight;
            heard.weight = moment->weight,
            heard.frequency = moment->frequency > 0 ? moment->frequency : heard.frequency;
            *moment = heard;
        }
    }
    bool same = total > 0 && shared >= SAME_RHYTHM * total;
    free(same ? own->items : model.items);
    *own = same ? model : *own;
    return same;
}

static double cell_intensity(const wb_plan *plan, const wb_phrase *phrase, double first_beat,
                             double end_beat) {
    double levels[2];
    for (int earlier = 0; earlier < 2; earlier++)
        levels[earlier] = wb_analysis_mean_intensity(
            plan->analysis, wb_grid_seconds(&plan->grid, first_beat - earlier * phrase->shift),
            wb_grid_seconds(&plan->grid, end_beat - earlier * phrase->shift));
    bool own = first_beat >= phrase->first_beat && first_beat < phrase->end_beat;
    return levels[!own || fabs(levels[0] - levels[1]) < SAME_INTENSITY];
}

/* How many moments the rule may have between two beats. With no rate, density thins what there is. */
static double quota(const wb_voice *voice, const wb_formation *formation, wb_curve_input at, double start,
                    double end, size_t offered) {
    const wb_plan *plan = voice->plan;
    double rate = wb_setting_at(plan, voice->rule, WB_SET_RATE, at);
    double density =
        wb_setting_at(plan, voice->rule, WB_SET_DENSITY, at) * wb_curve_at(&formation->density, at, 1);
    double count = density * (isinf(rate) ? (double)offered : rate * (end - start));
    if (!voice->rule->fill)
        return count;
    return count * plan->thinning - (double)(times_before(&plan->taken, end - ROUNDING) -
                                             times_before(&plan->taken, start - ROUNDING));
}

static bool is_free(const wb_voice *voice, const wb_moments *moments, size_t index) {
    const wb_plan *plan = voice->plan;
    double time = moments->items[index].time,
           spacing = wb_setting_at(plan, voice->rule, WB_SET_SPACING, wb_voice_at(voice, time));
    return (moments->items[index].ghost || wb_moment_passes(voice, &moments->items[index])) &&
           !wb_crowds(&plan->taken, time, spacing) &&
           !(voice->rule->fill && times_near(&plan->taken, time, WB_SAME_MOMENT)) &&
           has_room(moments, index, wb_least_gap(voice, time), false);
}

/* Bar by bar, so that a strong passage cannot starve a weaker one. The rounding is carried on. */
static void thin(const wb_voice *voice, const wb_phrase *phrase, const wb_formation *formation,
                 wb_interval beats, wb_moments *moments) {
    const wb_plan *plan = voice->plan;
    ranking order = {0};
    double carried = 0;
    for (size_t from = 0, to = 0; from < moments->count; from = to) {
        int bar = wb_grid_position(&plan->grid, beats.low + 1e-6).bar;
        double start = wb_grid_seconds(&plan->grid, beats.low),
               next = fmin(wb_grid_bar_start(&plan->grid, bar + 1), beats.high);
        if (next <= beats.low || wb_grid_seconds(&plan->grid, next) > start + 1.5 * LONGEST_CELL_SECONDS)
            next = wb_grid_beats(&plan->grid, start + LONGEST_CELL_SECONDS);
        double end = wb_grid_seconds(&plan->grid, next);
        while (to < moments->count && moments->items[to].beats < next - 1e-6)
            to++;
        wb_curve_input at = {&voice->scope->origin, (start + end) / 2,
                             cell_intensity(plan, phrase, beats.low, next)};
        double wanted = fmax(quota(voice, formation, at, start, end, to - from), 0) + carried;
        rank(moments, from, to, &order);
        WB_EACH (best, &order)
            if (wanted >= 0.5 && is_free(voice, moments, best->index))
                moments->items[best->index].chosen = true, wanted--;
        carried = fmin(wanted, 0.499);
        beats.low = next;
    }
    free(order.items);
    size_t kept = 0;
    WB_EACH (moment, moments)
        if (moment->chosen)
            moments->items[kept++] = *moment;
    moments->count = kept;
}

static void mark_accents(const wb_voice *voice, const wb_formation *formation, wb_curve_input at,
                         wb_moments *moments) {
    ranking order = {0};
    rank(moments, 0, moments->count, &order);
    bool all = !voice->rule->formations.count;
    double wanted = (double)moments->count * wb_curve_at(&formation->accents, at, all ? 1 : 0.5);
    double recovery = all ? 0 : wb_setting_at(voice->plan, voice->rule, WB_SET_RECOVERY, at) - ROUNDING;
    if (!all && wanted > 1)
        recovery =
            fmax(recovery,
                 ACCENT_SPREAD * (moments->items[moments->count - 1].time - moments->items[0].time) / wanted);
    WB_EACH (best, &order)
        if (wanted >= 0.5 && has_room(moments, best->index, recovery, true))
            moments->items[best->index].accent = true, wanted--;
    free(order.items);
}

void wb_choose_rhythm(const wb_voice *voice, const wb_phrase *phrase, const wb_formation *formation,
                      wb_moments *moments) {
    const wb_phrase *origin = &voice->plan->phrases.items[phrase->origin];
    wb_interval beats = {phrase->first_beat, phrase->end_beat};
    wb_gather_moments(voice, beats.low, beats.high, moments);
    if (phrase->returns && borrow_rhythm(voice, phrase, moments))
        beats = (wb_interval){origin->first_beat + phrase->shift, origin->end_beat + phrase->shift};
    thin(voice, phrase, formation, beats, moments);
    mark_accents(
        voice, formation,
        (wb_curve_input){&voice->scope->origin, (phrase->start + phrase->end) / 2, origin->intensity},
        moments);
}
