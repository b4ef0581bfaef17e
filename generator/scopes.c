#include "generator/scopes.h"

#include <string.h>

#include "base/numbers.h"

enum { MOST_SCOPES = 4096 };

static bool add_scope(wb_plan *plan, const wb_region *region, double start, double end, wb_error *error);

/* The occurrences of a region inside `within`, which is its parent or a section. */
static bool add_repeats(wb_plan *plan, const wb_region *region, const wb_scope *within, wb_error *error) {
    const wb_grid *grid = &plan->grid;
    double start = region->from.unit ? wb_when_seconds(region->from, &within->origin) : within->start;
    double end = region->to.unit ? wb_when_seconds(region->to, &within->origin) : within->end;
    if (region->to.unit && end <= start)
        return wb_fail(error, "regions.%s: \"to\" (%.2f s) must be later than \"from\" (%.2f s)",
                       region->name, end, start);
    if (start >= within->end && !region->section)
        wb_plan_warn(plan, -1,
                     "Region \"%s\" starts at %.1f s, after the end of what holds it, so it does nothing.",
                     region->name, start);
    wb_when length = region->to.unit == WB_SECONDS
                         ? (wb_when){WB_SECONDS, end - start, 0}
                         : (wb_when){WB_BEATS, wb_grid_beats(grid, end) - wb_grid_beats(grid, start), 0};
    for (int i = 0; i < region->repeat && start < within->end - 1e-3; i++) {
        if (!add_scope(plan, region, start, fmin(start + wb_length_seconds(length, grid, start), within->end),
                       error))
            return false;
        start += wb_length_seconds(region->every.unit ? region->every : length, grid, start);
    }
    return true;
}

static bool add_region(wb_plan *plan, const wb_region *region, const wb_scope *parent, wb_error *error) {
    if (!region->section)
        return add_repeats(plan, region, parent, error);
    size_t before = plan->scopes.count;
    WB_EACH (section, &plan->analysis->sections) {
        if (strcmp(section->label, region->section) != 0 || section->start < parent->start - 1e-3 ||
            section->start >= parent->end)
            continue;
        /* The first section takes in whatever comes before bar 1, but counts its bars from there. */
        wb_origin origin =
            section->start > 0 ? wb_origin_at(&plan->grid, section->start) : wb_track_origin(&plan->grid);
        if (!add_repeats(plan, region,
                         &(wb_scope){region, origin, section->start, fmin(section->end, parent->end)}, error))
            return false;
    }
    if (plan->scopes.count == before)
        wb_plan_warn(
            plan, -1,
            "Region \"%s\" is for section \"%.16s\", which is not there or ends before its \"from\".",
            region->name, region->section);
    return true;
}

static bool add_scope(wb_plan *plan, const wb_region *region, double start, double end, wb_error *error) {
    if (plan->scopes.count >= MOST_SCOPES)
        return wb_fail_as(error, WB_ERROR_LIMIT, "regions and their repeats pass the limit of %d",
                          MOST_SCOPES);
    wb_origin origin = start == 0 ? wb_track_origin(&plan->grid) : wb_origin_at(&plan->grid, start);
    wb_scope scope = {region, origin, wb_round(start, WB_SPAWN_STEPS), wb_round(end, WB_SPAWN_STEPS)};
    WB_PUSH(&plan->scopes, scope);
    for (size_t i = 0; i < region->region_count; i++)
        if (!add_region(plan, &region->regions[i], &scope, error))
            return false;
    return true;
}

static int compare_stretches(const void *a, const void *b) {
    return WB_COMPARE(((const wb_stretch *)a)->start, ((const wb_stretch *)b)->start);
}

static void paint(wb_stretch *stretch, const wb_scope *scope) {
    const wb_region *region = scope->region;
    for (int i = 0; i < WB_SETTINGS; i++)
        if (region->settings.curves[i].kind)
            stretch->setters[i] = scope;
    stretch->seed = region->seed >= 0 ? region->seed : stretch->seed;
    stretch->formation = region->formation >= 0 ? region->formation : stretch->formation;
    stretch->locked |= region->locked;
}

bool wb_lay_out_regions(wb_plan *plan, wb_error *error) {
    double end = plan->analysis->track.duration + 1e-3;
    if (!add_scope(plan, &plan->recipe->root, 0, end, error))
        return false;
    WB_EACH (scope, &plan->scopes) {
        WB_PUSH(&plan->stretches,
                (wb_stretch){.start = fmax(scope->start, 0), .seed = plan->seed, .formation = -1});
        WB_PUSH(&plan->stretches,
                (wb_stretch){.start = fmax(scope->end, 0), .seed = plan->seed, .formation = -1});
    }
    WB_SORT(&plan->stretches, compare_stretches);
    size_t kept = 0;
    WB_EACH (stretch, &plan->stretches)
        if (!kept || stretch->start > plan->stretches.items[kept - 1].start)
            plan->stretches.items[kept++] = *stretch;
    plan->stretches.count = kept;
    for (const wb_scope *scope = plan->scopes.items + 1; scope < plan->scopes.items + plan->scopes.count;
         scope++)
        for (size_t i = wb_stretch_index(plan, scope->start);
             i < kept && plan->stretches.items[i].start < scope->end; i++)
            paint(&plan->stretches.items[i], scope);
    return true;
}

size_t wb_stretch_index(const wb_plan *plan, double time) {
    size_t after = WB_FIRST_FROM(plan->stretches.items, plan->stretches.count, start, time + 1e-6);
    return WB_MAX(after, 1) - 1;
}

double wb_setting_at(const wb_plan *plan, const wb_rule *rule, wb_setting setting, wb_curve_input at) {
    static const double defaults[WB_SETTINGS] = {INFINITY, 1, 1.8, 0.07, 0.5, 0.5, 0.07};
    const wb_scope *scopes[] = {plan->scopes.items, NULL,
                                plan->stretches.items[wb_stretch_index(plan, at.time)].setters[setting]};
    double value = defaults[setting];
    if (rule && !rule->fill && (setting == WB_SET_RATE || setting == WB_SET_SPACING))
        scopes[0] = NULL;
    for (size_t i = 0; i < WB_COUNT(scopes); i++) {
        const wb_settings *settings = scopes[i]        ? &scopes[i]->region->settings
                                      : i == 1 && rule ? &rule->settings
                                                       : NULL;
        if (!settings)
            continue;
        wb_curve_input there = {scopes[i] ? &scopes[i]->origin : at.origin, at.time, at.intensity};
        value = setting == WB_SET_DENSITY ? value * wb_curve_at(&settings->curves[setting], there, 1)
                                          : wb_curve_at(&settings->curves[setting], there, value);
    }
    return value;
}
