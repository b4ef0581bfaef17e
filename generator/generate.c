/* Placed spawns go first. Then each rule chooses its moments and the game places them: a region's rules
 * before the recipe's, and those that fill last of all. The game then settles the spawns into a level that
 * can be played. Over that go the patches: each reroll, each lock, and last the edits to single spawns. */
#include "generator/generate.h"

#include <assert.h>

#include "base/statistics.h"
#include "generator/assemble.h"
#include "generator/cues.h"
#include "generator/placed.h"
#include "generator/select/reading.h"
#include "generator/slips.h"

/* A level with too many spawns is made again with its filling rules thinned. Spawns are not quite in
 * proportion to moments, so each try aims this far under the limit. */
enum { MOST_TRIES = 4 };
#define THINNING_MARGIN 0.85

/* Rough shares of the work, for its progress. */
#define SHARE_AFTER_RULES 0.5
#define SHARE_AFTER_SETTLING 0.9

typedef struct {
    const wb_generate_options *options;
    const wb_game *game;
    wb_plan plan;
    void *state; /* the game's */
} generation;

static bool has_spawns(const generation *run) {
    return !run->game->dialect->has_only_cues;
}

static bool listens_to(const wb_rule *rule, wb_source_kind kind) {
    for (size_t i = 0; i < rule->source_count; i++)
        if (rule->sources[i].kind == kind)
            return true;
    return false;
}

/* The first enabled rule that has such a source, or NULL. */
static const wb_rule *find_listener(const wb_plan *plan, wb_source_kind kind) {
    WB_EACH (scope, &plan->scopes)
        for (size_t i = 0; i < scope->region->rule_count; i++) {
            const wb_rule *rule = &scope->region->rules[i];
            if (rule->enabled && listens_to(rule, kind))
                return rule;
        }
    return NULL;
}

static bool check_midi_is_there(const wb_plan *plan, wb_error *error) {
    const wb_rule *rule = plan->midi ? NULL : find_listener(plan, WB_ON_MIDI);
    if (rule)
        return wb_fail(error, "rule \"%s\" listens to MIDI, but there is none; give --midi or set \"midi\"",
                       rule->name);
    return true;
}

static void check_melody_is_there(wb_plan *plan) {
    const wb_rule *rule = plan->analysis->has_melody ? NULL : find_listener(plan, WB_ON_MELODY);
    if (rule)
        wb_plan_warn(
            plan, WB_WHOLE_LEVEL,
            "Rule \"%s\" listens to the melody, but the analysis was saved without one. Give the track.",
            rule->name);
}

static void run_rule(generation *run, const wb_scope *scope, const wb_rule *rule) {
    wb_plan *plan = &run->plan;
    wb_active_rule active = {.plan = plan, .rule = rule, .scope = scope};
    wb_passages passages = wb_list_passages(&active);
    WB_EACH (passage, &passages) {
        wb_rhythm_style style;
        if (run->game->choose_style(run->state, &active, passage, &style))
            wb_choose_passage_moments(&active, &style, passage);
    }
    bool plays = wb_join_passages(&active, &passages);
    run->game->place(run->state, &active, &passages);
    wb_sort_apart(&plan->taken, WB_SAME_MOMENT);
    if (!plays && !rule->fill && !plan->reroll && scope == wb_root_scope(plan))
        wb_plan_warn(plan, WB_WHOLE_LEVEL, "Rule \"%s\" found nothing to %s on.", rule->name,
                     has_spawns(run) ? "spawn" : "put a cue");
    if (!plays && rule->fill && !has_spawns(run) && plan->taken.count && scope == wb_root_scope(plan))
        wb_plan_warn(
            plan, WB_WHOLE_LEVEL,
            "Rule \"%s\" has no cues, since the other rules leave it no room. Give those \"extra\": true "
            "if they should stand apart.",
            rule->name);
    wb_passages_free(&passages);
}

/* Runs either the rules that fill or the others, from the last scope to the first. */
static bool run_rules(generation *run, bool filling, wb_error *error) {
    const wb_plan *plan = &run->plan;
    for (size_t done = 0; done < plan->scopes.count; done++) {
        const wb_scope *scope = &plan->scopes.items[plan->scopes.count - 1 - done];
        double passes_done = filling + (double)done / (double)plan->scopes.count;
        for (size_t i = 0; i < scope->region->rule_count; i++) {
            const wb_rule *rule = &scope->region->rules[i];
            if (!rule->enabled || !rule->game || rule->fill != filling || wb_plan_is_overfull(plan))
                continue;
            double share = plan->reroll ? SHARE_AFTER_SETTLING : SHARE_AFTER_RULES * passes_done / 2;
            if (!wb_report_progress(&run->options->progress, share, error))
                return false;
            run_rule(run, scope, rule);
        }
    }
    return true;
}

static void pass_on_warnings(wb_plan *plan, const wb_texts *warnings) {
    WB_EACH (warning, warnings)
        wb_plan_warn(plan, WB_WHOLE_LEVEL, "%s", *warning);
}

static bool propose_spawns(generation *run, wb_error *error) {
    wb_plan *plan = &run->plan;
    pass_on_warnings(plan, &plan->analysis->warnings);
    pass_on_warnings(plan, &plan->recipe->warnings);
    if (run->options->warnings)
        pass_on_warnings(plan, run->options->warnings);
    wb_read_music(plan);
    if (has_spawns(run)) {
        run->state = run->game->begin(plan, error);
        if (!run->state)
            return false;
    }
    if (!wb_lay_out_regions(plan, error) || !check_midi_is_there(plan, error))
        return false;
    check_melody_is_there(plan);
    wb_warn_of_slips(plan);
    if (!wb_place_spawns(plan, run->game, run->state, error) || !wb_add_cues(plan, error))
        return false;
    return run_rules(run, false, error) && run_rules(run, true, error);
}

static bool check_spawn_limit(const wb_plan *plan, wb_error *error) {
    if (plan->spawn_count <= WB_MOST_SPAWNS)
        return true;
    return wb_fail_as(error, WB_ERROR_LIMIT,
                      "the recipe makes more than the limit of %d spawns; lower its rates", WB_MOST_SPAWNS);
}

static bool add_patch(generation *run, wb_patch_kind kind, const wb_scope *scope, wb_error *error) {
    wb_plan *plan = &run->plan;
    wb_patch patch = {kind, scope};
    run->game->begin_patch(run->state, &patch);
    bool is_added;
    if (kind == WB_PATCH_REROLL) {
        plan->reroll = scope;
        plan->taken.count = 0;
        is_added = run_rules(run, false, error) && run_rules(run, true, error);
        plan->reroll = NULL;
    } else {
        is_added = wb_place_patch(plan, &patch, run->game, run->state, error);
    }
    return is_added && check_spawn_limit(plan, error) && run->game->settle_patch(run->state, &patch, error);
}

static bool add_patches(generation *run, wb_error *error) {
    const wb_plan *plan = &run->plan;
    WB_EACH (scope, &plan->scopes)
        if (wb_is_reroll_patch(plan, scope) && !add_patch(run, WB_PATCH_REROLL, scope, error))
            return false;
    for (size_t i = 1; i < plan->scopes.count; i++)
        if (plan->scopes.items[i].lock == i && !add_patch(run, WB_PATCH_LOCK, &plan->scopes.items[i], error))
            return false;
    return add_patch(run, WB_PATCH_EDITS, wb_root_scope(plan), error);
}

static bool settle_spawns(generation *run, wb_error *error) {
    const wb_progress *progress = &run->options->progress;
    if (!check_spawn_limit(&run->plan, error) || !wb_report_progress(progress, SHARE_AFTER_RULES, error))
        return false;
    if (!has_spawns(run))
        return true;
    if (!run->game->settle(run->state, error) || !wb_report_progress(progress, SHARE_AFTER_SETTLING, error))
        return false;
    return add_patches(run, error) && check_spawn_limit(&run->plan, error);
}

/* Settling should leave nothing for the proof to find. It is the same proof that `check` runs. */
static wb_level *finish_level(generation *run, wb_error *error) {
    wb_plan *plan = &run->plan;
    wb_check_mutes(plan);
    if (has_spawns(run))
        run->game->fill_level(run->state);
    wb_plan_check_removals(plan);
    wb_assemble_level(plan);
    bool is_refused = plan->refusal && *plan->refusal->error.message;
    if (has_spawns(run) && !is_refused && !run->game->prove(plan->level, error))
        return NULL;
    wb_level *level = plan->level;
    plan->level = NULL;
    return level;
}

/* `*spawn_count` tells a level with too many spawns from any other failure, for which it is 0. */
static wb_level *try_to_generate(const wb_generate_options *options, double thinning, size_t *spawn_count,
                                 wb_error *error) {
    generation run = {.options = options, .game = options->game};
    run.plan = (wb_plan){
        .heard = options->analysis,
        .recipe = options->recipe,
        .midi = options->midi,
        .tuning = wb_select_tuning_for(options->recipe->generator),
        .seed = options->seed,
        .refusal = options->refusal,
        .thinning = thinning,
    };
    wb_plan_begin(&run.plan);
    wb_level *level = NULL;
    *spawn_count = 0;
    if (propose_spawns(&run, error)) {
        if (settle_spawns(&run, error))
            level = finish_level(&run, error);
        else if (error->kind == WB_ERROR_LIMIT)
            *spawn_count = run.plan.spawn_count;
    }
    if (run.state)
        run.game->end(run.state);
    wb_plan_free(&run.plan);
    return level;
}

wb_level *wb_generate(const wb_generate_options *options, wb_error *error) {
    assert(options->recipe->dialect == options->game->dialect);
    double thinning = 1;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        size_t spawn_count;
        wb_level *level = try_to_generate(options, thinning, &spawn_count, error);
        if (spawn_count <= WB_MOST_SPAWNS)
            return level;
        thinning = thinning * THINNING_MARGIN * WB_MOST_SPAWNS / (double)spawn_count;
    }
    return NULL;
}
