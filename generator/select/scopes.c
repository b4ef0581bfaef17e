#include "generator/select/scopes.h"

#include <assert.h>
#include <strings.h>

#include "base/statistics.h"

/* Laying them over the stretches takes time in the square of their number. */
enum { MOST_REGIONS = 4096 };

/* So that a time on a stretch's start is inside it. */
#define TIME_TOLERANCE 1e-6

static bool add_scope(wb_plan *plan, const wb_region *region, wb_interval span, size_t lock, wb_error *error);

/* A region that ends at a bar or a beat keeps its number of beats when it repeats at another tempo. */
static wb_when region_length(const wb_plan *plan, const wb_region *region, double start, double end) {
    if (region->to.unit == WB_SECONDS)
        return (wb_when){.unit = WB_SECONDS, .value = end - start};
    return (wb_when){.unit = WB_BEATS,
                     .value = wb_grid_beats(&plan->grid, end) - wb_grid_beats(&plan->grid, start)};
}

/* The occurrences of a region inside `within`, which is its parent or a section. */
static bool add_repeats(wb_plan *plan, const wb_region *region, const wb_scope *within, wb_error *error) {
    double start = region->from.unit ? wb_when_seconds(region->from, &within->origin) : within->start;
    double end = region->to.unit ? wb_when_seconds(region->to, &within->origin) : within->end;
    if (region->to.unit && end <= start)
        return wb_fail(error, "regions.%s: \"to\" (%.2f s) must be later than \"from\" (%.2f s)%s",
                       region->name, end, start, region->to.unit == WB_BAR_BEAT ? WB_BAR_BEAT_REMINDER : "");
    if (start >= within->end && !region->section)
        wb_plan_warn(plan, WB_WHOLE_LEVEL,
                     "Region \"%s\" starts at %.1f s, after the end of what holds it, so it does nothing.",
                     region->name, start);
    wb_when length = region_length(plan, region, start, end);
    wb_when period = region->every.unit ? region->every : length;
    for (int i = 0; i < region->repeat && start < within->end - WB_MILLISECOND; i++) {
        end = fmin(start + wb_length_seconds(length, &plan->grid, start), within->end);
        if (!add_scope(plan, region, (wb_interval){start, end}, within->lock, error))
            return false;
        start += wb_length_seconds(period, &plan->grid, start);
    }
    return true;
}

static bool add_in_sections(wb_plan *plan, const wb_region *region, const wb_scope *parent, wb_error *error) {
    size_t count_before = plan->scopes.count;
    WB_EACH (section, &plan->analysis->sections) {
        bool starts_in_parent =
            section->start >= parent->start - WB_MILLISECOND && section->start < parent->end;
        if (!starts_in_parent || !wb_section_is_called(section, region->section))
            continue;
        wb_scope within = {.region = region,
                           .origin = wb_region_origin(&plan->grid, fmax(section->start, 0)),
                           .start = section->start,
                           .end = fmin(section->end, parent->end),
                           .lock = parent->lock};
        if (!add_repeats(plan, region, &within, error))
            return false;
    }
    if (plan->scopes.count == count_before)
        wb_plan_warn(
            plan, WB_WHOLE_LEVEL,
            "Region \"%s\" is for section \"%.16s\", which is not there or ends before its \"from\".",
            region->name, region->section);
    return true;
}

static bool add_region(wb_plan *plan, const wb_region *region, const wb_scope *parent, wb_error *error) {
    if (region->section)
        return add_in_sections(plan, region, parent, error);
    return add_repeats(plan, region, parent, error);
}

/* `lock` is that of what holds it. */
static bool add_scope(wb_plan *plan, const wb_region *region, wb_interval span, size_t lock,
                      wb_error *error) {
    if (plan->scopes.count > MOST_REGIONS) /* the first scope is the recipe itself */
        return wb_fail_as(error, WB_ERROR_LIMIT, "regions and their repeats pass the limit of %d",
                          MOST_REGIONS);
    wb_scope scope = {.region = region,
                      .origin = wb_region_origin(&plan->grid, span.low),
                      .start = wb_round_spawn(span.low),
                      .end = wb_round_spawn(span.high),
                      .lock = region->locked && region->is_edit ? plan->scopes.count : lock};
    WB_PUSH(&plan->scopes, scope);
    for (size_t i = 0; i < region->region_count; i++)
        if (!add_region(plan, &region->regions[i], &scope, error))
            return false;
    return true;
}

/* A stretch starts wherever a scope starts or ends. */
static void cut_stretches(wb_plan *plan) {
    wb_doubles edges = {0};
    WB_EACH (scope, &plan->scopes) {
        WB_PUSH(&edges, fmax(scope->start, 0));
        WB_PUSH(&edges, fmax(scope->end, 0));
    }
    wb_sort_apart(&edges, 0);
    WB_EACH (edge, &edges)
        WB_PUSH(&plan->stretches, (wb_stretch){.start = *edge, .seed = plan->seed, .pattern = WB_NOT_GIVEN});
    WB_CLEAR(&edges);
}

static void apply_scope(const wb_plan *plan, wb_stretch *stretch, const wb_scope *scope) {
    const wb_region *region = scope->region;
    for (int setting = 0; setting < WB_MOST_SETTINGS; setting++)
        if (region->settings.curves[setting].kind != WB_CURVE_UNSET)
            stretch->setters[setting] = scope;
    if (region->seed != WB_NOT_GIVEN && !wb_is_reroll_patch(plan, scope))
        stretch->seed = region->seed;
    if (region->pattern != WB_NOT_GIVEN)
        stretch->pattern = region->pattern;
    if (region->locked && !region->is_edit)
        stretch->locked = true;
}

bool wb_lay_out_regions(wb_plan *plan, wb_error *error) {
    double end = plan->analysis->track.duration + WB_MILLISECOND; /* so that the last instant is inside */
    if (!add_scope(plan, &plan->recipe->root, (wb_interval){0, end}, 0, error))
        return false;
    cut_stretches(plan);
    for (size_t index = 1; index < plan->scopes.count; index++) {
        const wb_scope *scope = &plan->scopes.items[index];
        size_t i = wb_stretch_index(plan, scope->start);
        for (; i < plan->stretches.count && plan->stretches.items[i].start < scope->end; i++)
            apply_scope(plan, &plan->stretches.items[i], scope);
    }
    return true;
}

static bool has_rule(const wb_plan *plan, const char *name) {
    WB_EACH (scope, &plan->scopes)
        for (size_t i = 0; i < scope->region->rule_count; i++)
            if (!strcasecmp(scope->region->rules[i].name, name))
                return true;
    return false;
}

void wb_check_mutes(wb_plan *plan) {
    WB_EACH (scope, &plan->scopes) {
        const wb_region *region = scope->region;
        if (!region->mute || !wb_is_first_occurrence(plan, scope))
            continue;
        for (size_t i = 0; region->mute[i]; i++)
            if (!has_rule(plan, region->mute[i]))
                wb_plan_warn(plan, WB_WHOLE_LEVEL,
                             "Region \"%s\" mutes \"%.64s\", but there is no such rule.", region->name,
                             region->mute[i]);
    }
}

size_t wb_stretch_index(const wb_plan *plan, double time) {
    size_t next = WB_FIRST_FROM(plan->stretches.items, plan->stretches.count, start, time + TIME_TOLERANCE);
    return WB_MAX(next, 1) - 1;
}

/* `value` with one more holder's word on it. Densities multiply, and the rest replace. */
static double apply_setting(double value, int setting, const wb_settings *settings, const wb_origin *origin,
                            wb_curve_input input) {
    const wb_curve *curve = &settings->curves[setting];
    if (curve->kind == WB_CURVE_UNSET)
        return value;
    input.origin = origin;
    double said = wb_curve_at(curve, input);
    return setting == WB_SET_DENSITY ? value * said : said;
}

double wb_setting_at(const wb_plan *plan, const wb_rule *rule, int setting, wb_curve_input input) {
    assert(setting >= 0 && setting < WB_MOST_SETTINGS);
    const wb_scope *root = wb_root_scope(plan);
    const wb_stretch *stretch = &plan->stretches.items[wb_stretch_index(plan, input.time)];
    const wb_scope *setter = stretch->setters[setting];
    bool is_only_for_filling = setting == WB_SET_RATE || setting == WB_SET_SPACING || setting == WB_SET_SHARE;
    double value = plan->recipe->setting_defaults[setting];
    /* The recipe's share goes with the recipe's rate. */
    bool has_own_rate =
        stretch->setters[WB_SET_RATE] || (rule && rule->settings.curves[WB_SET_RATE].kind != WB_CURVE_UNSET);
    if ((!rule || rule->fill || !is_only_for_filling) && !(setting == WB_SET_SHARE && has_own_rate))
        value = apply_setting(value, setting, &root->region->settings, &root->origin, input);
    if (rule)
        value = apply_setting(value, setting, &rule->settings, input.origin, input);
    if (setter)
        value = apply_setting(value, setting, &setter->region->settings, &setter->origin, input);
    return value;
}
