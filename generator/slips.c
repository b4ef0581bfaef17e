#include "generator/slips.h"

static bool is_time_key(const char *key) {
    static const char *const keys[] = {"at", "from", "to", NULL};
    return wb_word_index(key, keys) >= 0;
}

static void warn_of_time(wb_plan *plan, const json_t *value) {
    wb_origin track = wb_track_origin(&plan->grid);
    char *doubt = wb_doubt_about_time(json_string_value(value), &track);
    if (doubt)
        wb_plan_warn(plan, WB_WHOLE_LEVEL, "%s", doubt);
    wb_free(doubt);
}

/* Times stand under a few keys, and first in each point of a curve. */
static void warn_of_clock_times(wb_plan *plan, json_t *json) {
    static const char *const without_times[] = {WB_NOTE_KEY,    "unplaced", "carried",
                                                "difficulties", "paths",    NULL};
    if (json_array_size(json) == 2 && json_is_number(json_array_get(json, 1)))
        warn_of_time(plan, json_array_get(json, 0));
    size_t index;
    const char *key;
    json_t *inner;
    json_array_foreach (json, index, inner)
        warn_of_clock_times(plan, inner);
    json_object_foreach (json, key, inner) {
        if (json_is_string(inner) && is_time_key(key))
            warn_of_time(plan, inner);
        else if ((json_is_object(inner) || json_is_array(inner)) && wb_word_index(key, without_times) < 0 &&
                 strcmp(key, "properties") != 0)
            warn_of_clock_times(plan, inner);
    }
}

static void warn_of_empty_recipe(wb_plan *plan) {
    WB_EACH (scope, &plan->scopes) {
        const wb_region *region = scope->region;
        if (region->rule_count || region->spawn_count || region->cue_count)
            return;
    }
    wb_plan_warn(plan, WB_WHOLE_LEVEL,
                 "The level is empty, because the recipe has no rules and lacks \"extends\". To change a "
                 "built-in recipe, add \"extends\": \"hyperspace\".");
}

static bool has_section(const wb_analysis *analysis, const char *name) {
    WB_EACH (section, &analysis->sections)
        if (wb_section_is_called(section, name))
            return true;
    return false;
}

static void warn_of_missing_sections(wb_plan *plan, const wb_rule *rule) {
    for (const char *const *name = rule->sections; name && *name; name++)
        if (!has_section(plan->analysis, *name))
            wb_plan_warn(plan, WB_WHOLE_LEVEL,
                         "Rule \"%s\" is for section \"%.16s\", but no section has that label or role.",
                         rule->name, *name);
}

static void warn_of_another_mix(wb_plan *plan) {
    const wb_carried *carried = &plan->recipe->carried;
    if (carried->is_given && strcmp(carried->track, plan->heard->track.id) != 0)
        wb_plan_warn(
            plan, WB_WHOLE_LEVEL,
            "The recipe was remixed for another file, and its level follows that file's sounds. If this "
            "is other music, remix the recipe to it, or remove \"carried\".");
}

void wb_warn_of_slips(wb_plan *plan) {
    warn_of_another_mix(plan);
    warn_of_clock_times(plan, plan->recipe->texts);
    warn_of_empty_recipe(plan);
    WB_EACH (scope, &plan->scopes)
        for (size_t i = 0; i < scope->region->rule_count; i++)
            if (scope->region->rules[i].enabled)
                warn_of_missing_sections(plan, &scope->region->rules[i]);
}
