#include "generator/plan.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/numbers.h"

enum { MOST_WARNINGS = 200, TEXT_SIZE = 512 };

static const char *keep_text(wb_plan *plan, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static const char *keep_text(wb_plan *plan, const char *format, va_list arguments) {
    char text[TEXT_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    return wb_must(wb_arena_text(&plan->arena, text));
}

const char *wb_plan_text(wb_plan *plan, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep_text(plan, format, arguments);
    va_end(arguments);
    return text;
}

void wb_plan_warn(wb_plan *plan, double time, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (plan->warnings.count < MOST_WARNINGS)
        WB_PUSH(&plan->warnings, (wb_level_warning){time, keep_text(plan, format, arguments)});
    va_end(arguments);
}

wb_curve_input wb_plan_moment(const wb_plan *plan, const wb_origin *origin, double time) {
    return (wb_curve_input){origin, time, wb_analysis_intensity(plan->analysis, time)};
}

static void set_leave(wb_spawn *spawn) {
    spawn->leave = wb_round(wb_spawn_natural_leave(spawn), WB_SPAWN_STEPS);
}

void wb_plan_flight(const wb_plan *plan, wb_spawn *spawn, int path, double warning_seconds) {
    const wb_planned_path *planned = path > 0 ? &plan->paths[path] : NULL;
    spawn->path = planned ? &planned->path : NULL;
    spawn->crosses = !planned || planned->laid.crosses;
    if (spawn->from.y == 0)
        spawn->from = (wb_point){spawn->x, plan->recipe->depth};
    double seconds = planned && planned->laid.timed ? planned->path.anchor : warning_seconds;
    spawn->appear = wb_round(fmax(spawn->time - fmax(seconds, 0.01), 0), WB_SPAWN_STEPS);
    set_leave(spawn);
}

void wb_plan_move(wb_planned *planned, double x) {
    wb_spawn *spawn = &planned->spawn;
    bool aimed = planned->parent || spawn->from.x != spawn->x;
    spawn->x = wb_round(x, WB_SPAWN_STEPS);
    spawn->from.x = aimed ? spawn->from.x : spawn->x;
}

/* In `ids`, false marks a removal that has not been met, true one that has, and a number the last suffix
 * given to that name. */
void wb_plan_add(wb_plan *plan, const wb_planned *planned, const char *name) {
    const char *id = name;
    json_t *first = json_object_get(plan->ids, name), *known = first;
    json_int_t suffix = json_is_integer(first) ? json_integer_value(first) : 1;
    while (known && !json_is_false(known)) {
        id = wb_plan_text(plan, "%s#%lld", name, (long long)++suffix);
        known = json_object_get(plan->ids, id);
    }
    bool removed = known != NULL;
    if (json_is_integer(first))
        json_integer_set(first, suffix);
    json_object_set_new_nocheck(plan->ids, id, removed ? json_true() : json_integer(1));
    if (removed)
        return;
    WB_PUSH(&plan->spawns, *planned);
    wb_planned *added = &plan->spawns.items[plan->spawns.count - 1];
    added->spawn.id = id;
    added->order = plan->spawns.count;
}

void wb_plan_free(wb_plan *plan) {
    for (size_t i = 0; plan->paths && i < plan->recipe->path_count; i++)
        json_decref(plan->paths[i].laid.json);
    json_decref(plan->ids);
    free(plan->scopes.items);
    free(plan->stretches.items);
    free(plan->phrases.items);
    free(plan->taken.items);
    free(plan->placed.items);
    free(plan->spawns.items);
    free(plan->cues.items);
    free(plan->route.items);
    free(plan->warnings.items);
    wb_arena_free(&plan->arena);
}
