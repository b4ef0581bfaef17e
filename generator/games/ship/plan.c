#include "generator/games/ship/plan.h"

/* That of level/grid.h's grid for music with no pulse. */
#define PULSELESS_BPM 120
/* A flight takes some time, whatever its warning. */
#define SHORTEST_FLIGHT_SECONDS 0.01

static bool lay_out_paths(wb_ship_plan *plan, wb_error *error) {
    const wb_ship_recipe *recipe = plan->recipe;
    wb_arena *arena = &plan->common->level->arena;
    double bpm = plan->common->analysis->tempo.bpm;
    if (!wb_grid_has_pulse(&plan->common->grid) || bpm <= 0)
        bpm = PULSELESS_BPM;
    plan->paths = WB_NEW(wb_laid_path, recipe->path_count);
    for (size_t i = WB_STRAIGHT + 1; i < recipe->path_count; i++)
        if (!wb_lay_out_path(&recipe->paths[i], recipe->depth, 60 / bpm, arena, &plan->paths[i], error))
            return false;
    return true;
}

static void copy_prototypes(wb_ship_plan *plan) {
    const wb_ship_recipe *recipe = plan->recipe;
    wb_level *level = plan->common->level;
    level->prototypes = WB_TAKE(&level->arena, wb_prototype, recipe->prototype_count);
    level->prototype_count = recipe->prototype_count;
    for (size_t i = 0; i < recipe->prototype_count; i++) {
        wb_prototype *prototype = &level->prototypes[i];
        *prototype = recipe->prototypes[i];
        prototype->name = wb_plan_keep(plan->common, prototype->name);
        prototype->properties = wb_fixed_properties_text(&recipe->prototype_properties[i], &level->arena);
    }
}

wb_ship_plan *wb_ship_plan_create(wb_plan *common, wb_error *error) {
    wb_ship_plan *plan = WB_NEW(wb_ship_plan, 1);
    plan->common = common;
    plan->recipe = common->recipe->game;
    plan->tuning = wb_ship_tuning_for(common->recipe->generator);
    copy_prototypes(plan);
    if (lay_out_paths(plan, error))
        return plan;
    wb_ship_plan_destroy(plan);
    return NULL;
}

void wb_ship_plan_destroy(wb_ship_plan *plan) {
    wb_free(plan->paths);
    wb_free(plan->schedule.formations);
    WB_CLEAR(&plan->candidates);
    WB_CLEAR(&plan->route);
    wb_free(plan);
}

void wb_set_flight(const wb_ship_plan *plan, wb_spawn *spawn, int path, double warning_seconds) {
    double seconds = warning_seconds;
    spawn->path = NULL;
    spawn->crosses = true;
    if (path > WB_STRAIGHT) {
        const wb_laid_path *laid = &plan->paths[path];
        spawn->path = &laid->path;
        spawn->crosses = laid->crosses;
        if (laid->timed)
            seconds = laid->path.anchor;
    }
    if (spawn->from.y == 0)
        spawn->from = (wb_point){spawn->x, plan->recipe->depth};
    spawn->appear = wb_round_spawn(fmax(spawn->time - fmax(seconds, SHORTEST_FLIGHT_SECONDS), 0));
    spawn->leave = wb_round_spawn(wb_spawn_natural_leave(spawn));
}

void wb_move_candidate(wb_candidate *candidate, double x) {
    wb_spawn *spawn = &candidate->spawn;
    bool is_aimed = candidate->parent || spawn->from.x != spawn->x;
    spawn->x = wb_round_spawn(x);
    if (!is_aimed)
        spawn->from.x = spawn->x;
}

bool wb_add_candidate(wb_ship_plan *plan, const wb_candidate *candidate, const char *wanted_id) {
    const char *id = wb_plan_claim_id(plan->common, wanted_id);
    if (!id)
        return false;
    WB_PUSH(&plan->candidates, *candidate);
    wb_candidate *added = WB_LAST(&plan->candidates);
    added->spawn.id = id;
    added->order = plan->candidates.count;
    return true;
}

static int compare_times(const void *a, const void *b) {
    const wb_candidate *first = a;
    const wb_candidate *second = b;
    if (first->spawn.time != second->spawn.time)
        return WB_COMPARE(first->spawn.time, second->spawn.time);
    return WB_COMPARE(first->order, second->order);
}

void wb_sort_candidates(wb_ship_plan *plan) {
    WB_SORT(&plan->candidates, compare_times);
}
