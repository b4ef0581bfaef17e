#include "generator/cues.h"

#include <assert.h>

#include "base/statistics.h"
#include "generator/games/put_cues.h"

/* Whether it is of a kind that the game's rules keep apart, so that they must make room for it too. */
static bool takes_room(const wb_plan *plan, const char *name) {
    if (!plan->recipe->dialect->has_only_cues)
        return false;
    WB_EACH (scope, &plan->scopes)
        for (size_t i = 0; i < scope->region->rule_count; i++) {
            const wb_rule *rule = &scope->region->rules[i];
            if (rule->game && !strcmp(rule->cue, name))
                return true;
        }
    return false;
}

static bool add_placed_cues(wb_plan *plan, const wb_scope *scope, wb_error *error) {
    double duration = plan->analysis->track.duration;
    for (size_t i = 0; i < scope->region->cue_count; i++) {
        const wb_placed_cue *placed = &scope->region->cues[i];
        double time = wb_round_spawn(wb_when_seconds(placed->at, &scope->origin));
        if (time < 0 || time > duration)
            return wb_fail(error, "the cue \"%.64s\" in \"%s\" falls at %.2f s, outside the track's %.2f s",
                           placed->name, scope->region->name, time, duration);
        wb_cue cue = {.name = placed->name,
                      .time = time,
                      .duration = wb_length_seconds(placed->duration, &plan->grid, time)};
        wb_put_cue(plan, scope, cue, &placed->properties);
        if (takes_room(plan, placed->name))
            WB_PUSH(&plan->reserved, time);
    }
    return true;
}

static void add_rule_cues(wb_plan *plan, const wb_scope *scope, const wb_rule *rule) {
    wb_active_rule active = {.plan = plan, .rule = rule, .scope = scope, .makes_cues = true};
    wb_rhythm_style style = {.density = wb_constant_curve(1), .is_literal = true};
    wb_passages passages = wb_list_passages(&active);
    WB_EACH (passage, &passages)
        wb_choose_passage_moments(&active, &style, passage);
    if (!wb_join_passages(&active, &passages) && scope == wb_root_scope(plan))
        wb_plan_warn(plan, WB_WHOLE_LEVEL, "Rule \"%s\" found nothing to put a cue on.", rule->name);
    wb_put_cues(&active, &passages);
    wb_passages_free(&passages);
}

bool wb_add_cues(wb_plan *plan, wb_error *error) {
    assert(plan->taken.count == 0);
    WB_EACH (scope, &plan->scopes) {
        if (!add_placed_cues(plan, scope, error))
            return false;
        for (size_t i = 0; i < scope->region->rule_count && plan->cues.count <= WB_MOST_SPAWNS; i++) {
            const wb_rule *rule = &scope->region->rules[i];
            bool is_left_to_the_game = plan->recipe->dialect->has_only_cues && rule->game;
            if (rule->enabled && rule->cue && !is_left_to_the_game)
                add_rule_cues(plan, scope, rule);
        }
        if (plan->cues.count > WB_MOST_SPAWNS)
            return wb_fail_as(error, WB_ERROR_LIMIT, "the cues pass the limit of %d", WB_MOST_SPAWNS);
    }
    if (plan->recipe->dialect->has_only_cues) {
        wb_sort_apart(&plan->reserved, WB_SAME_MOMENT);
        WB_EACH (time, &plan->reserved)
            WB_PUSH(&plan->taken, *time);
    }
    return true;
}
