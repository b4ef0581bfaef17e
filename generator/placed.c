#include "generator/placed.h"

#include "base/statistics.h"

static bool check_time(wb_plan *plan, const wb_scope *scope, const char *noun, double time, wb_error *error) {
    double duration = plan->analysis->track.duration;
    double earliest = plan->loop_seconds > 0 ? 0 : WB_EARLIEST_SECONDS;
    bool is_outside_track = time < earliest || time > duration;
    bool is_past_region = time > scope->end + WB_MILLISECOND;
    if (!is_outside_track && !is_past_region)
        return true;
    char position[WB_POSITION_SIZE];
    wb_grid_name(&plan->grid, time, position);
    if (is_outside_track)
        return wb_fail(error,
                       "the %s placed at %s in \"%s\" falls at %.2f s, but needs a time from %g s to the "
                       "track's end at %.2f s",
                       noun, position, scope->region->name, time, earliest, duration);
    wb_plan_warn(plan, time,
                 "The %s at %s is past the end of its region \"%s\". Times in a region count from its start.",
                 noun, position, scope->region->name);
    return true;
}

static wb_placement work_out_placement(wb_plan *plan, const wb_scope *scope, const wb_placed_spawn *spawn,
                                       double time) {
    const char *region = scope->region->name;
    wb_placement placement = {.spawn = spawn, .scope = scope, .time = time, .cause = spawn->cause};
    placement.wanted_id = spawn->id ? wb_plan_keep(plan, spawn->id) : wb_plan_id_at(plan, region, time);
    placement.duration = wb_round_spawn(wb_length_seconds(spawn->duration, &plan->grid, time));
    if (spawn->warning.unit != WB_UNSET)
        placement.warning = wb_length_seconds(spawn->warning, &plan->grid, time);
    else
        placement.warning = wb_setting_at(plan, NULL, WB_SET_WARNING, wb_curve_input_at(plan, scope, time));
    if (!placement.cause.rule)
        placement.cause.rule = region;
    return placement;
}

/* `patch` is NULL for what is composed with the rules. If the scope is in a lock, it is that lock's. */
static bool belongs(const wb_scope *scope, const wb_placed_spawn *spawn, const wb_patch *patch) {
    if (scope->lock)
        return true;
    if (spawn->is_edit)
        return patch && patch->kind == WB_PATCH_EDITS;
    return !patch;
}

static bool place_in_scope(wb_plan *plan, const wb_scope *scope, const wb_patch *patch, const wb_game *game,
                           void *state, wb_error *error) {
    for (size_t i = 0; i < scope->region->spawn_count; i++) {
        const wb_placed_spawn *spawn = &scope->region->spawns[i];
        if (!belongs(scope, spawn, patch))
            continue;
        if (plan->spawn_count >= WB_MOST_SPAWNS)
            return wb_fail_as(error, WB_ERROR_LIMIT, "the placed spawns pass the limit of %d",
                              WB_MOST_SPAWNS);
        double time = wb_round_spawn(wb_when_seconds(spawn->at, &scope->origin));
        if (!check_time(plan, scope, game->name_placed(plan->recipe, spawn), time, error))
            return false;
        wb_placement placement = work_out_placement(plan, scope, spawn, time);
        bool is_in_play = game->place_by_hand(state, &placement);
        if (is_in_play && !spawn->extra && !patch)
            WB_PUSH(&plan->reserved, time);
    }
    return true;
}

bool wb_place_patch(wb_plan *plan, const wb_patch *patch, const wb_game *game, void *state, wb_error *error) {
    WB_EACH (scope, &plan->scopes) {
        bool is_of_another_lock = scope->lock && (!patch || patch->scope != &plan->scopes.items[scope->lock]);
        if (!is_of_another_lock && !place_in_scope(plan, scope, patch, game, state, error))
            return false;
    }
    return true;
}

bool wb_place_spawns(wb_plan *plan, const wb_game *game, void *state, wb_error *error) {
    bool placed = wb_place_patch(plan, NULL, game, state, error);
    WB_SORT(&plan->reserved, wb_compare_doubles);
    return placed;
}
