#include "generator/select/plan.h"

#include <stdarg.h>
#include <stdio.h>

/* Nobody reads more warnings than this, and names are short enough for any text to fit. */
enum { MOST_WARNINGS = 200, TEXT_SIZE = 512 };

/* What `ids` holds for an id. One that is in use holds the last suffix given to its namesakes, from 1 up. */
enum { RELEASED = 0, IN_USE = 1 };

void wb_plan_begin(wb_plan *plan) {
    plan->level = wb_must(wb_level_create());
    plan->grid = wb_grid_of(plan->heard, &plan->level->arena);
    plan->analysis = plan->heard;
    if (plan->heard->corrections.loop)
        plan->loop_seconds = plan->heard->track.duration;
    const char *const *removals = plan->recipe->removals;
    for (size_t i = 0; removals && removals[i]; i++)
        wb_name_map_set(&plan->removals, removals[i], false);
}

void wb_plan_free(wb_plan *plan) {
    wb_level_free(plan->level);
    wb_name_map_free(&plan->ids);
    wb_name_map_free(&plan->removals);
    WB_CLEAR(&plan->cues);
    WB_CLEAR(&plan->drive);
    WB_CLEAR(&plan->scopes);
    WB_CLEAR(&plan->stretches);
    WB_CLEAR(&plan->phrases);
    WB_CLEAR(&plan->taken);
    WB_CLEAR(&plan->reserved);
    WB_CLEAR(&plan->warnings);
}

const char *wb_plan_keep(wb_plan *plan, const char *text) {
    return text ? wb_must(wb_arena_text(&plan->level->arena, text)) : NULL;
}

const char *wb_plan_format(wb_plan *plan, const char *format, ...) {
    char text[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return wb_plan_keep(plan, text);
}

/* A region that repeats would say the same each time. */
static bool has_warned(const wb_plan *plan, double time, const char *message) {
    WB_EACH (warning, &plan->warnings)
        if (warning->time == time && strcmp(warning->message, message) == 0)
            return true;
    return false;
}

void wb_plan_warn(wb_plan *plan, double time, const char *format, ...) {
    if (plan->warnings.count == MOST_WARNINGS)
        return;
    char text[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *clean = wb_clean_copy(text); /* a name may have been cut inside a character */
    if (!has_warned(plan, time, clean))
        WB_PUSH(&plan->warnings, (wb_level_warning){time, wb_plan_keep(plan, clean)});
    wb_free(clean);
}

const char *wb_plan_id_at(wb_plan *plan, const char *name, double time) {
    char position[WB_POSITION_SIZE];
    wb_grid_name(&plan->grid, time, position);
    return wb_plan_format(plan, "%s@%s", name, position);
}

const char *wb_plan_claim_id(wb_plan *plan, const char *wanted) {
    long long *first = wb_name_map_find(&plan->ids, wanted);
    bool first_is_in_use = first && *first >= IN_USE;
    long long suffix = first_is_in_use ? *first : 1;
    const char *id = wanted;
    const long long *state = first;
    while (state && *state != RELEASED) {
        suffix++;
        id = wb_plan_format(plan, "%s#%lld", wanted, suffix);
        state = wb_name_map_find(&plan->ids, id);
    }
    if (first_is_in_use)
        *first = suffix;
    wb_name_map_set(&plan->ids, id, IN_USE);
    return id;
}

void wb_plan_release_id(wb_plan *plan, const char *id) {
    wb_name_map_set(&plan->ids, id, RELEASED);
}

bool wb_plan_removes(wb_plan *plan, const char *id) {
    long long *is_met = wb_name_map_find(&plan->removals, id);
    if (is_met)
        *is_met = true;
    return is_met != NULL;
}

void wb_plan_check_removals(wb_plan *plan) {
    const char *const *removals = plan->recipe->removals;
    for (size_t i = 0; removals && removals[i]; i++)
        if (!*wb_name_map_find(&plan->removals, removals[i]))
            wb_plan_warn(plan, WB_WHOLE_LEVEL, "There is no spawn \"%.128s\" to remove.", removals[i]);
}

bool wb_plan_keeps_refusal(wb_plan *plan, const char *spawn_id, const wb_error *error) {
    wb_refusal *refusal = plan->refusal;
    if (refusal && !*refusal->error.message) {
        refusal->error = *error;
        wb_clean_text(refusal->spawn_id, sizeof refusal->spawn_id, spawn_id, strlen(spawn_id));
    }
    return refusal != NULL;
}

void wb_plan_add_cue(wb_plan *plan, wb_cue cue) {
    size_t order = plan->cues.count;
    WB_PUSH(&plan->cues, (wb_planned_cue){cue, order});
}

wb_curve_input wb_curve_input_at(const wb_plan *plan, const wb_scope *scope, double time) {
    double drive = wb_sample_at(plan->drive.items, plan->drive.count, time * WB_INTENSITY_RATE);
    return (wb_curve_input){&scope->origin, time, wb_analysis_intensity(plan->analysis, time), drive};
}

wb_curve_input wb_curve_input_for_phrase(const wb_scope *scope, const wb_phrase *phrase) {
    double middle = (phrase->start + phrase->end) / 2;
    return (wb_curve_input){&scope->origin, middle, phrase->model.intensity, phrase->drive};
}
