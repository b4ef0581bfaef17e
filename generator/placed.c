#include "generator/placed.h"

#include "base/statistics.h"

/* A spawn must appear before its time, and nothing appears before the track starts. */
#define EARLIEST_SECONDS 0.05

typedef struct {
    wb_cue cue;
    size_t order; /* in the recipe, which settles ties in time */
} ordered_cue;

typedef WB_LIST(ordered_cue) cue_list;

static bool check_time(wb_plan *plan, const wb_scope *scope, const char *noun, double time, wb_error *error) {
    double duration = plan->analysis->track.duration;
    bool is_outside_track = time < EARLIEST_SECONDS || time > duration;
    bool is_past_region = time > scope->end + WB_MILLISECOND;
    if (!is_outside_track && !is_past_region)
        return true;
    char position[WB_POSITION_SIZE];
    wb_grid_name(&plan->grid, time, position);
    if (is_outside_track)
        return wb_fail(error,
                       "the %s placed at %s in \"%s\" falls at %.2f s, but needs a time from %g s to the "
                       "track's end at %.2f s",
                       noun, position, scope->region->name, time, EARLIEST_SECONDS, duration);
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

static bool place_spawns(wb_plan *plan, const wb_scope *scope, const wb_game *game, void *state,
                         wb_error *error) {
    for (size_t i = 0; i < scope->region->spawn_count; i++) {
        const wb_placed_spawn *spawn = &scope->region->spawns[i];
        double time = wb_round_spawn(wb_when_seconds(spawn->at, &scope->origin));
        if (!check_time(plan, scope, game->name_placed(plan->recipe, spawn), time, error))
            return false;
        wb_placement placement = work_out_placement(plan, scope, spawn, time);
        bool is_in_play = game->place_by_hand(state, &placement);
        if (is_in_play && !spawn->extra)
            WB_PUSH(&plan->reserved, time);
    }
    return true;
}

static bool place_cues(wb_plan *plan, const wb_scope *scope, cue_list *cues, wb_error *error) {
    double duration = plan->analysis->track.duration;
    for (size_t i = 0; i < scope->region->cue_count; i++) {
        const wb_placed_cue *placed = &scope->region->cues[i];
        double time = wb_round_spawn(wb_when_seconds(placed->at, &scope->origin));
        if (time < 0 || time > duration)
            return wb_fail(error, "the cue \"%.64s\" in \"%s\" falls at %.2f s, outside the track's %.2f s",
                           placed->name, scope->region->name, time, duration);
        wb_curve_input input = wb_curve_input_at(plan, scope, time);
        ordered_cue added = {.cue = {.name = wb_plan_keep(plan, placed->name), .time = time},
                             .order = cues->count};
        added.cue.duration =
            fmin(wb_round_spawn(wb_length_seconds(placed->duration, &plan->grid, time)), WB_LATEST);
        added.cue.properties =
            wb_properties_text(&(wb_properties){0}, input, &placed->properties, input, &plan->level->arena);
        WB_PUSH(cues, added);
    }
    return true;
}

static bool place_all(wb_plan *plan, const wb_game *game, void *state, cue_list *cues, wb_error *error) {
    WB_EACH (scope, &plan->scopes) {
        const wb_region *region = scope->region;
        if (plan->spawn_count + region->spawn_count > WB_MOST_SPAWNS ||
            cues->count + region->cue_count > WB_MOST_SPAWNS)
            return wb_fail_as(error, WB_ERROR_LIMIT, "the placed spawns or cues pass the limit of %d",
                              WB_MOST_SPAWNS);
        if (!place_spawns(plan, scope, game, state, error) || !place_cues(plan, scope, cues, error))
            return false;
    }
    return true;
}

static int compare_cues(const void *a, const void *b) {
    const ordered_cue *first = a;
    const ordered_cue *second = b;
    if (first->cue.time != second->cue.time)
        return WB_COMPARE(first->cue.time, second->cue.time);
    return WB_COMPARE(first->order, second->order);
}

bool wb_place_spawns_and_cues(wb_plan *plan, const wb_game *game, void *state, wb_error *error) {
    cue_list cues = {0};
    bool placed = place_all(plan, game, state, &cues, error);
    WB_SORT(&plan->reserved, wb_compare_doubles);
    WB_SORT(&cues, compare_cues);
    wb_level *level = plan->level;
    level->cues = WB_TAKE(&level->arena, wb_cue, cues.count);
    level->cue_count = cues.count;
    for (size_t i = 0; i < cues.count; i++)
        level->cues[i] = cues.items[i].cue;
    WB_CLEAR(&cues);
    return placed;
}
