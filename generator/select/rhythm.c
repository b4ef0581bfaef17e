#include "generator/select/rhythm.h"

#include "base/statistics.h"
#include "generator/select/nesting.h"

/* The most by which rounding can change the distance between two times. */
#define ROUNDING (2 * WB_MILLISECOND)

/* A bar's allowance of moments is rounded to the nearest, and what is left goes on to the next bar. It stays
 * under a half, so that a silent passage saves none up. */
#define HALF_A_MOMENT 0.5
#define MOST_CARRIED 0.499

/* A bar this many times the longest cell is cut up. A shorter one would leave a scrap. */
#define OVERLONG_BAR 1.5

typedef struct {
    double weight;
    size_t index;
} ranked_moment;

typedef WB_LIST(ranked_moment) ranking;

/* The beats that are thinned together: a bar, or a part of a very long one. */
typedef struct {
    double first_beat, end_beat;
    double start, end;
} cell;

static int compare_ranks(const void *a, const void *b) {
    const ranked_moment *first = a;
    const ranked_moment *second = b;
    if (first->weight != second->weight)
        return WB_COMPARE(second->weight, first->weight);
    return WB_COMPARE(first->index, second->index);
}

/* The weightiest first. */
static void rank(const wb_moments *moments, size_t first, size_t end, ranking *order) {
    order->count = 0;
    for (size_t i = first; i < end; i++)
        WB_PUSH(order, (ranked_moment){moments->items[i].weight, i});
    WB_SORT(order, compare_ranks);
}

static size_t count_near(const wb_doubles *times, double time, double distance) {
    return wb_count_between(times, time - distance, time + distance);
}

bool wb_crowds(const wb_doubles *times, double time, double distance) {
    return count_near(times, time, distance - ROUNDING) > count_near(times, time, WB_SAME_MOMENT);
}

double wb_least_gap(const wb_active_rule *active, double time) {
    const wb_rule *rule = active->rule;
    wb_curve_input input = wb_rule_input_at(active, time);
    double own_gap;
    if (rule->min_gap_seconds.kind != WB_CURVE_UNSET)
        own_gap = wb_curve_at(&rule->min_gap_seconds, input);
    else
        own_gap = wb_length_seconds(rule->min_gap_beats, &active->plan->grid, time);
    return fmax(own_gap, wb_setting_at(active->plan, rule, WB_SET_SPACING, input)) - ROUNDING;
}

static bool is_chosen(const wb_moment *moment) {
    return moment->chosen;
}

static bool is_accent(const wb_moment *moment) {
    return moment->accent;
}

/* Whether no moment within `gap` seconds of this one is in the way. */
static bool has_room(const wb_moments *moments, size_t index, double gap,
                     bool (*is_in_the_way)(const wb_moment *)) {
    const wb_moment *items = moments->items;
    double time = items[index].time;
    for (size_t i = index; i > 0 && time - items[i - 1].time < gap; i--)
        if (is_in_the_way(&items[i - 1]))
            return false;
    for (size_t i = index + 1; i < moments->count && items[i].time - time < gap; i++)
        if (is_in_the_way(&items[i]))
            return false;
    return true;
}

/* NULL if there is none. */
static const wb_moment *moment_at(const wb_moments *moments, double time) {
    size_t index = WB_FIRST_FROM(moments->items, moments->count, time, time - WB_SAME_MOMENT / 2);
    if (index == moments->count || moments->items[index].time > time + WB_SAME_MOMENT / 2)
        return NULL;
    return &moments->items[index];
}

/* Puts the original's moments in the place of the phrase's own, if they agree. Each keeps the original's
 * weight and pitch, so that it is chosen and placed alike, and takes its cause from what sounds now. */
static bool borrow_rhythm(const wb_active_rule *active, const wb_phrase *phrase, wb_moments *own) {
    const wb_plan *plan = active->plan;
    wb_moments borrowed = {0};
    wb_gather_moments(active, phrase->model.first_beat, phrase->model.end_beat, &borrowed);
    double shared_weight = 0;
    double total_weight = 0;
    WB_EACH (moment, own)
        total_weight += moment->weight;
    WB_EACH (moment, &borrowed) {
        moment->beats += phrase->shift;
        moment->time = wb_round_spawn(wb_grid_seconds(&plan->grid, moment->beats));
        if (moment->time >= phrase->start && moment->time < phrase->end)
            total_weight += moment->weight;
        const wb_moment *sounding = moment_at(own, moment->time);
        if (!sounding) {
            moment->silent = true;
            continue;
        }
        shared_weight += sounding->weight + moment->weight;
        wb_moment combined = *sounding;
        combined.weight = moment->weight;
        if (moment->frequency > 0)
            combined.frequency = moment->frequency;
        *moment = combined;
    }
    bool agree = total_weight > 0 && shared_weight >= plan->tuning.rhythm.same_rhythm_share * total_weight;
    if (!agree) {
        WB_CLEAR(&borrowed);
        return false;
    }
    WB_EACH (moment, &borrowed)
        moment->is_borrowed = true;
    WB_CLEAR(own);
    *own = borrowed;
    return true;
}

static cell cell_from(const wb_plan *plan, double first_beat, double phrase_end_beat) {
    const wb_grid *grid = &plan->grid;
    double longest = plan->tuning.rhythm.longest_cell_seconds;
    int bar = wb_grid_position(grid, first_beat + WB_BEAT_TOLERANCE).bar;
    double start = wb_grid_seconds(grid, first_beat);
    double end_beat = fmin(wb_grid_bar_start(grid, bar + 1), phrase_end_beat);
    if (end_beat <= first_beat || wb_grid_seconds(grid, end_beat) > start + OVERLONG_BAR * longest)
        end_beat = wb_grid_beats(grid, start + longest);
    return (cell){first_beat, end_beat, start, wb_grid_seconds(grid, end_beat)};
}

/* The original's, unless the music is plainly louder or softer now. */
static double cell_intensity(const wb_plan *plan, const wb_phrase *phrase, cell bar) {
    double now = wb_analysis_mean_intensity(plan->analysis, bar.start, bar.end);
    double then = wb_analysis_mean_intensity(plan->analysis,
                                             wb_grid_seconds(&plan->grid, bar.first_beat - phrase->shift),
                                             wb_grid_seconds(&plan->grid, bar.end_beat - phrase->shift));
    bool is_in_phrase = bar.first_beat >= phrase->first_beat && bar.first_beat < phrase->end_beat;
    if (!is_in_phrase || fabs(now - then) < plan->tuning.rhythm.same_density_intensity)
        return then;
    return now;
}

/* How many moments the rule may have in a cell. With no rate, density thins those that it hears. */
static double allowance(const wb_active_rule *active, const wb_phrase *phrase, const wb_rhythm_style *style,
                        cell bar, size_t heard) {
    const wb_plan *plan = active->plan;
    wb_curve_input input = {&active->scope->origin, (bar.start + bar.end) / 2,
                            cell_intensity(plan, phrase, bar), phrase->drive};
    double rate = wb_setting_at(plan, active->rule, WB_SET_RATE, input);
    double density =
        wb_setting_at(plan, active->rule, WB_SET_DENSITY, input) * wb_curve_at(&style->density, input);
    double share = wb_setting_at(plan, active->rule, WB_SET_SHARE, input);
    double count = isinf(rate) ? (double)heard : rate * (bar.end - bar.start);
    if (isfinite(share))
        count = fmin(count, share * (double)heard);
    count *= density;
    if (!active->rule->fill)
        return count;
    size_t taken = wb_count_between(&plan->taken, bar.start - ROUNDING, bar.end - ROUNDING);
    return count * plan->thinning - (double)taken;
}

/* Whether the rule could play it, if it played no other. */
static bool is_open(const wb_active_rule *active, const wb_moment *moment) {
    const wb_doubles *taken = &active->plan->taken;
    if (!moment->silent && !wb_moment_passes(active, moment))
        return false;
    if (wb_crowds(taken, moment->time, wb_rule_setting(active, WB_SET_SPACING, moment->time)))
        return false;
    return !active->rule->fill || !count_near(taken, moment->time, WB_SAME_MOMENT);
}

static bool can_be_chosen(const wb_active_rule *active, const wb_moments *moments, size_t index, double end) {
    const wb_moment *moment = &moments->items[index];
    if (!is_open(active, moment))
        return false;
    double gap = wb_least_gap(active, moment->time);
    if (active->plan->tuning.rhythm.keeps_next_phrase_clear && active->rule->fill && end - moment->time < gap)
        return false;
    return has_room(moments, index, gap, is_chosen);
}

static void keep_chosen(wb_moments *moments) {
    size_t kept = 0;
    WB_EACH (moment, moments) {
        if (!moment->chosen)
            continue;
        moments->items[kept] = *moment;
        kept++;
    }
    moments->count = kept;
}

/* The index after the cell's last moment. */
static size_t end_of_cell(const wb_moments *moments, size_t first, cell bar) {
    size_t end = first;
    while (end < moments->count && moments->items[end].beats < bar.end_beat - WB_BEAT_TOLERANCE)
        end++;
    return end;
}

/* Bar by bar, so that a strong passage cannot starve a weaker one. */
static void thin(const wb_active_rule *active, const wb_phrase *phrase, const wb_rhythm_style *style,
                 wb_interval beats, wb_moments *moments) {
    ranking order = {0};
    double carried = 0;
    double next_beat = beats.low;
    double end_seconds = wb_grid_seconds(&active->plan->grid, beats.high);
    for (size_t first = 0; first < moments->count;) {
        cell bar = cell_from(active->plan, next_beat, beats.high);
        size_t end = end_of_cell(moments, first, bar);
        double wanted = fmax(allowance(active, phrase, style, bar, end - first), 0) + carried;
        rank(moments, first, end, &order);
        WB_EACH (best, &order) {
            if (wanted < HALF_A_MOMENT || !can_be_chosen(active, moments, best->index, end_seconds))
                continue;
            moments->items[best->index].chosen = true;
            wanted--;
        }
        carried = fmin(wanted, MOST_CARRIED);
        next_beat = bar.end_beat;
        first = end;
    }
    WB_CLEAR(&order);
    keep_chosen(moments);
}

/* A remainder that went on to the next bar could give that bar more at a lower rate. So each bar of four
 * rounds up from a point of its own, which comes to the same over the four. */
static double round_allowance(double count, size_t bar_number) {
    static const double rounds_up_from[] = {0.375, 0.625, 0.875, 0.125};
    return floor(count + 1 - rounds_up_from[bar_number % WB_COUNT(rounds_up_from)]);
}

/* Each bar takes the moments whose turns come first, and plays those of them that have room. */
static void thin_nested(const wb_active_rule *active, const wb_phrase *phrase, const wb_rhythm_style *style,
                        wb_interval beats, wb_moments *moments) {
    WB_EACH (moment, moments)
        moment->chosen = is_open(active, moment);
    keep_chosen(moments);
    wb_nested_place *places =
        wb_nest_moments(&active->plan->grid, moments, active->rule->fill ? phrase->end : INFINITY);
    double next_beat = beats.low;
    for (size_t first = 0, bar_number = 0; first < moments->count; bar_number++) {
        cell bar = cell_from(active->plan, next_beat, beats.high);
        size_t end = end_of_cell(moments, first, bar);
        double wanted = round_allowance(allowance(active, phrase, style, bar, end - first), bar_number);
        for (size_t i = first; i < end; i++) {
            double earlier_turns = 0;
            for (size_t other = first; other < end; other++)
                earlier_turns += places[other].turn < places[i].turn;
            wb_moment *moment = &moments->items[i];
            moment->chosen = earlier_turns < wanted && places[i].room >= wb_least_gap(active, moment->time);
        }
        next_beat = bar.end_beat;
        first = end;
    }
    wb_free(places);
    keep_chosen(moments);
}

static void mark_accents(const wb_active_rule *active, const wb_phrase *phrase, const wb_rhythm_style *style,
                         wb_moments *moments) {
    const wb_plan *plan = active->plan;
    double wanted = (double)moments->count;
    double gap = 0;
    if (style->accents.kind != WB_CURVE_UNSET) {
        wb_curve_input input = wb_curve_input_for_phrase(active->scope, phrase);
        wanted *= wb_curve_at(&style->accents, input);
        gap = wb_setting_at(plan, active->rule, WB_SET_RECOVERY, input) - ROUNDING;
        if (wanted > 1) {
            double span = WB_LAST(moments)->time - moments->items[0].time;
            gap = fmax(gap, plan->tuning.rhythm.accent_spread * span / wanted);
        }
    }
    ranking order = {0};
    rank(moments, 0, moments->count, &order);
    WB_EACH (best, &order) {
        if (wanted < HALF_A_MOMENT || !has_room(moments, best->index, gap, is_accent))
            continue;
        moments->items[best->index].accent = true;
        wanted--;
    }
    WB_CLEAR(&order);
}

void wb_choose_rhythm(const wb_active_rule *active, const wb_phrase *phrase, const wb_rhythm_style *style,
                      wb_moments *moments) {
    wb_interval beats = {phrase->first_beat, phrase->end_beat};
    wb_gather_moments(active, beats.low, beats.high, moments);
    if (phrase->returns && !style->is_literal && borrow_rhythm(active, phrase, moments))
        beats =
            (wb_interval){phrase->model.first_beat + phrase->shift, phrase->model.end_beat + phrase->shift};
    if (style->nests)
        thin_nested(active, phrase, style, beats, moments);
    else
        thin(active, phrase, style, beats, moments);
    mark_accents(active, phrase, style, moments);
}
