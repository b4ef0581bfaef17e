#include "generator/generate.h"

#include <string.h>

#include "base/hash.h"
#include "base/json_write.h"
#include "base/numbers.h"
#include "generator/compose/compose.h"
#include "generator/compose/hand.h"
#include "generator/phrases.h"
#include "generator/recipe/merge.h"
#include "generator/route/settle.h"
#include "generator/scopes.h"
#include "generator/write.h"
#include "host/script/script.h"
#include "rules/ship/fairness.h"

enum { THINNING_TRIES = 4 };

static bool lay_out_paths(wb_plan *plan, wb_error *error) {
    const wb_recipe *recipe = plan->recipe;
    double bpm =
        wb_grid_has_pulse(&plan->grid) && plan->analysis->tempo.bpm > 0 ? plan->analysis->tempo.bpm : 120;
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(recipe->json, &reader), table = wb_json_member(&root, "paths");
    plan->paths = WB_TAKE(&plan->arena, wb_planned_path, recipe->path_count);
    for (size_t i = 1; i < recipe->path_count && !reader.failed; i++) {
        wb_json json = wb_json_member(&table, plan->paths[i].path.name = recipe->path_names[i]);
        plan->paths[i].laid = wb_lay_out_path(&json, recipe->depth, 60 / bpm);
        json.value = plan->paths[i].laid.json;
        wb_read_path(&json, &plan->arena, &plan->paths[i].path);
    }
    return !reader.failed;
}

static bool check_midi_is_there(const wb_plan *plan, wb_error *error) {
    WB_EACH (scope, &plan->scopes)
        for (const wb_rule *rule = scope->region->rules;
             rule < scope->region->rules + scope->region->rule_count; rule++)
            for (size_t i = 0; i < rule->source_count; i++)
                if (rule->enabled && rule->sources[i].kind == WB_ON_MIDI && !plan->midi)
                    return wb_fail(
                        error, "rule \"%s\" listens to MIDI, but there is none; give --midi or set \"midi\"",
                        rule->name);
    return true;
}

static bool has_rule(const wb_plan *plan, const char *name) {
    WB_EACH (scope, &plan->scopes)
        for (size_t i = 0; i < scope->region->rule_count; i++)
            if (!strcmp(scope->region->rules[i].name, name))
                return true;
    return false;
}

static void check_mutes(wb_plan *plan) {
    for (const wb_scope *scope = plan->scopes.items + 1; scope < plan->scopes.items + plan->scopes.count;
         scope++)
        for (const char *const *name = scope->region->mute;
             name && *name && scope[-1].region != scope->region; name++)
            if (!has_rule(plan, *name))
                wb_plan_warn(plan, -1, "Region \"%s\" mutes \"%.64s\", but there is no such rule.",
                             scope->region->name, *name);
}

/* A placed shot whose enemy is gone still flies. */
static void check_references(wb_plan *plan) {
    json_t *present = NULL;
    WB_EACH (planned, &plan->spawns) {
        if (!planned->parent || planned->shot)
            continue;
        if (!present) {
            present = json_object();
            WB_EACH (other, &plan->spawns)
                json_object_set_new(present, other->spawn.id, json_true());
        }
        if (!json_object_get(present, planned->parent)) {
            wb_plan_warn(plan, planned->spawn.time, "The parent \"%.128s\" of \"%s\" is not in the level.",
                         planned->parent, planned->spawn.id);
            planned->parent = NULL;
        }
    }
    json_decref(present);
    for (const char *const *id = plan->recipe->removals; id && *id; id++)
        if (json_is_false(json_object_get(plan->ids, *id)))
            wb_plan_warn(plan, -1, "There is no spawn \"%.128s\" to remove.", *id);
}

static bool propose(wb_plan *plan, const wb_generate_options *options, wb_error *error) {
    plan->grid = wb_grid_of(plan->analysis, &plan->arena);
    plan->ids = json_object();
    for (const char *const *id = plan->recipe->removals; id && *id; id++)
        json_object_set_new(plan->ids, *id, json_false());
    WB_EACH (warning, &plan->analysis->warnings)
        wb_plan_warn(plan, -1, "%s", *warning);
    for (size_t i = 0; options->warnings && i < options->warnings->count; i++)
        wb_plan_warn(plan, -1, "%s", options->warnings->items[i]);
    if (!lay_out_paths(plan, error) || !wb_lay_out_regions(plan, error) ||
        !check_midi_is_there(plan, error) || !wb_place_by_hand(plan, error))
        return false;
    wb_find_phrases(plan);
    wb_compose(plan);
    return true;
}

/* The search should leave nothing for this to find. It is the same proof that `check` runs. */
static bool prove(const wb_plan *plan, wb_error *error) {
    wb_level level = {.info = {.ship = plan->recipe->ship, .duration = plan->analysis->track.duration},
                      .route = wb_plan_route(plan),
                      .spawns = WB_NEW(wb_spawn, plan->spawns.count),
                      .spawn_count = plan->spawns.count};
    for (size_t i = 0; i < level.spawn_count; i++)
        level.spawns[i] = plan->spawns.items[i].spawn;
    wb_verdict verdict;
    wb_judge_fairness(&level, &verdict);
    free(level.spawns);
    return !verdict.fault_count || wb_fail(error, "no fair level was found: at %.2f s %s",
                                           verdict.faults[0].time, verdict.faults[0].message);
}

/* Of what decides the level besides the analysis and the seed. Files count by content, not by name. */
static void hash_recipe(const wb_generate_options *options, char hash[WB_HASH_SIZE]) {
    json_t *content = wb_must(json_copy(options->recipe));
    for (const char *const *key = (const char *[]){"midi", "script", "seed", "difficulty", "format",
                                                   "version", "$schema", "note", NULL};
         *key; key++)
        json_object_del(content, *key);
    wb_buffer text = {0};
    wb_json_write_line(content, &text);
    /* A checkout may add a byte order mark or carriage returns. */
    size_t mark = wb_mark_length(options->script, options->script_length);
    for (size_t i = mark; i < options->script_length; i++)
        wb_append(&text, options->script + i, options->script[i] != '\r');
    wb_hash_bytes(text.items, text.count, hash);
    free(text.items);
    json_decref(content);
}

static json_t *generate(const wb_generate_options *options, const wb_recipe *recipe, wb_error *error) {
    json_t *level = NULL;
    double thinning = 1;
    for (int attempt = 1; thinning > 0; attempt++) {
        wb_plan plan = {.analysis = options->analysis,
                        .recipe = recipe,
                        .midi = options->midi,
                        .seed = options->seed,
                        .thinning = thinning};
        bool ok = propose(&plan, options, error);
        ok = ok && (plan.spawns.count > WB_MOST_SPAWNS || wb_settle(&plan, error));
        thinning = 0;
        if (ok && plan.spawns.count > WB_MOST_SPAWNS) {
            thinning = attempt < THINNING_TRIES
                           ? plan.thinning * 0.85 * WB_MOST_SPAWNS / (double)plan.spawns.count
                           : 0;
            wb_error_set(error, WB_ERROR_LIMIT,
                         "the recipe makes more than the limit of %d spawns; lower its rates",
                         WB_MOST_SPAWNS);
        } else if (ok && prove(&plan, error)) {
            char hash[WB_HASH_SIZE];
            check_mutes(&plan);
            check_references(&plan);
            hash_recipe(options, hash);
            level = wb_write_level(&plan, hash);
        }
        wb_plan_free(&plan);
    }
    return level;
}

json_t *wb_generate(const wb_generate_options *options, wb_error *error) {
    json_t *scripted = options->script ? wb_run_script(options, error) : NULL, *level = NULL;
    if (options->script && !scripted)
        return NULL;
    json_t *flat = wb_merge_layers(options->recipe, scripted);
    wb_recipe recipe;
    if (wb_recipe_read(flat, options->difficulty, &recipe, error)) {
        level = generate(options, &recipe, error);
        wb_recipe_free(&recipe);
    }
    json_decref(flat);
    json_decref(scripted);
    return level;
}
