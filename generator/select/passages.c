#include "generator/select/passages.h"

#include "base/random.h"

/* A spawn needs some time to be seen in, whatever the recipe's `clear`. */
#define LEAST_CLEAR_SECONDS 0.1

/* For each stretch, whether the rule is locked out of it or muted in it. The caller frees it. */
static bool *find_silenced(const wb_active_rule *active) {
    const wb_plan *plan = active->plan;
    bool *silenced = WB_NEW(bool, plan->stretches.count);
    for (size_t i = 0; i < plan->stretches.count; i++)
        silenced[i] = plan->stretches.items[i].locked && !active->makes_cues;
    WB_EACH (scope, &plan->scopes) {
        const char *const *muted = scope->region->mute;
        if (!muted || wb_name_index(active->rule->name, muted) < 0)
            continue;
        size_t i = wb_stretch_index(plan, scope->start);
        for (; i < plan->stretches.count && plan->stretches.items[i].start < scope->end; i++)
            silenced[i] = true;
    }
    return silenced;
}

static bool play_alike(const wb_plan *plan, const bool *silenced, size_t a, size_t b) {
    const wb_stretch *first = &plan->stretches.items[a];
    const wb_stretch *second = &plan->stretches.items[b];
    return first->seed == second->seed && first->pattern == second->pattern && silenced[a] == silenced[b];
}

/* The seconds in which the rule is being composed. */
static wb_interval span_of(const wb_active_rule *active) {
    const wb_scope *reroll = active->plan->reroll;
    wb_interval span = {active->scope->start, active->scope->end};
    if (reroll)
        span = (wb_interval){fmax(span.low, reroll->start), fmin(span.high, reroll->end)};
    return span;
}

static void cut_phrase(const wb_active_rule *active, const bool *silenced, const wb_phrase *phrase,
                       wb_passages *passages) {
    const wb_plan *plan = active->plan;
    const wb_stretch *stretches = plan->stretches.items;
    size_t count = plan->stretches.count;
    double start = fmax(phrase->start, span_of(active).low);
    double phrase_end = fmin(phrase->end, span_of(active).high);
    size_t first = wb_stretch_index(plan, start);
    while (start < phrase_end) {
        size_t next = first;
        while (next < count && stretches[next].start < phrase_end && play_alike(plan, silenced, first, next))
            next++;
        bool is_cut = next > first && next < count;
        double end = is_cut ? fmin(stretches[next].start, phrase_end) : phrase_end;
        if (!silenced[first]) {
            wb_passage passage = {.phrase = phrase,
                                  .start = start,
                                  .end = end,
                                  .seed = plan->reroll ? plan->reroll->region->seed : stretches[first].seed,
                                  .pattern = stretches[first].pattern};
            WB_PUSH(passages, passage);
        }
        start = end;
        first = next;
    }
}

wb_passages wb_list_passages(const wb_active_rule *active) {
    const wb_plan *plan = active->plan;
    wb_passages passages = {0};
    wb_interval span = span_of(active);
    if (span.low >= span.high)
        return passages;
    bool *silenced = find_silenced(active);
    size_t i = WB_FIRST_FROM(plan->phrases.items, plan->phrases.count, end, span.low);
    for (; i < plan->phrases.count && plan->phrases.items[i].start < span.high; i++)
        cut_phrase(active, silenced, &plan->phrases.items[i], &passages);
    wb_free(silenced);
    return passages;
}

void wb_choose_passage_moments(const wb_active_rule *active, const wb_rhythm_style *style,
                               wb_passage *passage) {
    wb_choose_rhythm(active, passage->phrase, style, &passage->moments);
    WB_EACH (moment, &passage->moments)
        moment->played = moment->time >= passage->start && moment->time < passage->end;
    WB_EACH (moment, &passage->moments)
        if (!moment->silent && moment->time >= passage->phrase->start) {
            moment->opens_phrase = true;
            break;
        }
}

static bool is_too_close(const wb_active_rule *active, const wb_moment *earlier, const wb_moment *later) {
    return later->time - earlier->time < fmax(wb_least_gap(active, earlier->time), WB_SAME_MOMENT);
}

static bool must_stay_clear(const wb_active_rule *active, double time) {
    const wb_plan *plan = active->plan;
    if (active->makes_cues)
        return false;
    /* A loop has no start, and its end is followed at once by its first beat. */
    if (plan->loop_seconds > 0 &&
        time > plan->loop_seconds - fmax(wb_least_gap(active, time), WB_SAME_MOMENT))
        return true;
    double least_clear = plan->recipe->dialect->has_only_cues ? 0 : LEAST_CLEAR_SECONDS;
    if (plan->loop_seconds == 0 && time < fmax(plan->recipe->clear_seconds, least_clear))
        return true;
    return wb_crowds(&plan->reserved, time, wb_rule_setting(active, WB_SET_SPACING, time));
}

/* Of two moments that are too close, the weightier is played. Returns the last that is. */
static wb_moment *join_moment(const wb_active_rule *active, wb_moment *last, wb_moment *moment) {
    if (last && is_too_close(active, last, moment)) {
        if (moment->weight <= last->weight) {
            moment->played = false;
            return last;
        }
        last->played = false;
    }
    if (must_stay_clear(active, moment->time))
        moment->silent = true;
    return moment;
}

bool wb_join_passages(const wb_active_rule *active, wb_passages *passages) {
    wb_moment *last = NULL;
    WB_EACH (passage, passages)
        WB_EACH (moment, &passage->moments)
            if (moment->played)
                last = join_moment(active, last, moment);
    return last != NULL;
}

void wb_passages_free(wb_passages *passages) {
    WB_EACH (passage, passages)
        WB_CLEAR(&passage->moments);
    WB_CLEAR(passages);
}

uint64_t wb_phrase_key(const wb_active_rule *active, long long seed, const wb_phrase *phrase) {
    uint64_t key = wb_key(0, (uint64_t)seed);
    key = wb_key_text(key, active->rule->name);
    if (active->plan->reroll) /* so that even the level's own seed gives something new */
        key = wb_key(key, 1);
    return wb_key(key, (uint64_t)(int64_t)phrase->model.key);
}
