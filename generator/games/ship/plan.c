#include "generator/games/ship/plan.h"

#include "generator/games/ship/paths.h"

/* A flight takes some time, whatever its warning. */
#define SHORTEST_FLIGHT_SECONDS 0.01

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
    if (wb_lay_out_paths(plan, error))
        return plan;
    wb_ship_plan_destroy(plan);
    return NULL;
}

void wb_ship_plan_destroy(wb_ship_plan *plan) {
    WB_CLEAR(&plan->paths);
    wb_name_map_free(&plan->made_paths);
    wb_free((void *)plan->replaced);
    WB_CLEAR(&plan->bursts);
    WB_CLEAR(&plan->lane_duties);
    WB_CLEAR(&plan->locked_spans);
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
        const wb_laid_path *laid = plan->paths.items[path];
        spawn->path = &laid->path;
        spawn->crosses = laid->crosses;
        if (laid->timed)
            seconds = laid->path.anchor;
    }
    if (spawn->from.y == 0)
        spawn->from = (wb_point){spawn->x, plan->recipe->depth};
    /* In a loop it may enter before the seam. */
    double earliest = plan->common->loop_seconds > 0 ? -WB_LATEST : 0;
    spawn->appear = wb_round_spawn(fmax(spawn->time - fmax(seconds, SHORTEST_FLIGHT_SECONDS), earliest));
    double leave = wb_spawn_natural_leave(spawn);
    if (plan->tuning.pieces.stays_for_duration && spawn->duration > 0)
        leave = fmin(fmax(leave, spawn->time + spawn->duration + WB_MILLISECOND), WB_LATEST);
    spawn->leave = wb_round_spawn(leave);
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
    bool is_removed_later = candidate->rule && plan->common->tuning.removes_last;
    if (!is_removed_later && wb_plan_removes(plan->common, id))
        return false;
    plan->common->spawn_count++;
    plan->proposed++;
    WB_PUSH(&plan->candidates, *candidate);
    wb_candidate *added = WB_LAST(&plan->candidates);
    added->spawn.id = id;
    added->order = plan->proposed;
    added->settled = false;
    return true;
}

void wb_sweep_candidates(wb_ship_plan *plan) {
    size_t kept = 0;
    WB_EACH (candidate, &plan->candidates) {
        if (candidate->dropped) {
            wb_plan_release_id(plan->common, candidate->spawn.id);
            continue;
        }
        candidate->settled = true;
        if (candidate != &plan->candidates.items[kept])
            plan->candidates.items[kept] = *candidate;
        kept++;
    }
    plan->candidates.count = kept;
    plan->common->spawn_count = kept;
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
