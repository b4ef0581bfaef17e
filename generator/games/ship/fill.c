#include "generator/games/ship/fill.h"

#include <assert.h>

/* From each candidate's id to its index. It is empty if none has a parent, since nothing else needs it. */
static wb_name_map index_ids(const wb_ship_plan *plan) {
    wb_name_map indexes = {0};
    bool has_parents = false;
    WB_EACH (candidate, &plan->candidates)
        has_parents |= candidate->parent != NULL;
    for (size_t i = 0; has_parents && i < plan->candidates.count; i++)
        wb_name_map_set(&indexes, plan->candidates.items[i].spawn.id, (long long)i);
    return indexes;
}

/* A placed shot whose enemy is gone still flies. */
static void forget_missing_parents(wb_ship_plan *plan, const wb_name_map *indexes) {
    WB_EACH (candidate, &plan->candidates) {
        if (!candidate->parent || wb_name_map_find(indexes, candidate->parent))
            continue;
        wb_plan_warn(plan->common, candidate->spawn.time,
                     "The parent \"%.128s\" of \"%s\" is not in the level.", candidate->parent,
                     candidate->spawn.id);
        candidate->parent = NULL;
    }
}

static int compare_appearances(const void *a, const void *b) {
    const wb_candidate *first = *(const wb_candidate *const *)a;
    const wb_candidate *second = *(const wb_candidate *const *)b;
    if (first->spawn.appear != second->spawn.appear)
        return WB_COMPARE(first->spawn.appear, second->spawn.appear);
    return WB_COMPARE(first->order, second->order);
}

/* Sets each candidate's `index` to its place in the level, which lists spawns as they appear. */
static void number_by_appearance(wb_ship_plan *plan) {
    size_t count = plan->candidates.count;
    wb_candidate **sorted = WB_NEW(wb_candidate *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &plan->candidates.items[i];
    wb_sort((void *)sorted, count, sizeof *sorted, compare_appearances);
    for (size_t i = 0; i < count; i++)
        sorted[i]->spawn.index = i;
    wb_free((void *)sorted);
}

/* The plan's number for a spawn's path. */
static size_t path_number(const wb_path *path) {
    _Static_assert(offsetof(wb_laid_path, path) == 0, "a path has the address of what holds it");
    return ((const wb_laid_path *)path)->number;
}

/* The level gets only the paths that are flown, in the recipe's order, and the candidates are pointed at
 * those. */
static void move_paths(wb_ship_plan *plan) {
    wb_level *level = plan->common->level;
    size_t count = plan->paths.count;
    const wb_path **flown = WB_NEW(const wb_path *, count);
    WB_EACH (candidate, &plan->candidates)
        if (candidate->spawn.path)
            flown[path_number(candidate->spawn.path)] = candidate->spawn.path;
    level->paths = WB_TAKE(&level->arena, wb_path, count);
    for (size_t i = 0; i < count; i++) {
        if (!flown[i])
            continue;
        level->paths[level->path_count] = *flown[i];
        flown[i] = &level->paths[level->path_count];
        level->path_count++;
    }
    WB_EACH (candidate, &plan->candidates)
        if (candidate->spawn.path)
            candidate->spawn.path = flown[path_number(candidate->spawn.path)];
    wb_free((void *)flown);
}

/* A prototype's curves count from the start of the track, and the spawn's own from its region's. */
static const char *properties_of(const wb_ship_plan *plan, const wb_candidate *candidate) {
    const wb_plan *common = plan->common;
    const wb_properties *inherited =
        &plan->recipe->prototype_properties[candidate->spawn.prototype - common->level->prototypes];
    wb_curve_input own_input = wb_curve_input_at(common, candidate->scope, candidate->spawn.time);
    wb_curve_input inherited_input = own_input;
    inherited_input.origin = &wb_root_scope(common)->origin;
    return wb_properties_text(inherited, inherited_input, candidate->properties, own_input,
                              &common->level->arena);
}

static void add_spawn(const wb_ship_plan *plan, const wb_candidate *candidate, const wb_name_map *indexes) {
    wb_plan *common = plan->common;
    wb_level *level = common->level;
    wb_spawn spawn = candidate->spawn;
    spawn.duration = fmin(spawn.duration, WB_LATEST);
    spawn.properties = properties_of(plan, candidate);
    spawn.rule = wb_plan_keep(common, candidate->cause.rule);
    spawn.source = wb_plan_keep(common, candidate->cause.source);
    spawn.strength = candidate->cause.strength;
    if (candidate->parent) {
        const long long *parent = wb_name_map_find(indexes, candidate->parent);
        assert(parent);
        spawn.parent = &level->spawns[plan->candidates.items[*parent].spawn.index];
    }
    level->spawns[spawn.index] = spawn;
    level->spawn_details[spawn.index] = (wb_spawn_detail){
        .placed = candidate->rule == NULL,
        .locked = candidate->is_locked,
        .formation = wb_plan_keep(common, candidate->cause.formation),
        .frequency = candidate->cause.frequency,
        .note = candidate->cause.note,
    };
}

static void add_spawns(wb_ship_plan *plan) {
    wb_level *level = plan->common->level;
    wb_name_map indexes = index_ids(plan);
    forget_missing_parents(plan, &indexes);
    number_by_appearance(plan);
    level->spawn_count = plan->candidates.count;
    level->spawns = WB_TAKE(&level->arena, wb_spawn, level->spawn_count);
    level->spawn_details = WB_TAKE(&level->arena, wb_spawn_detail, level->spawn_count);
    WB_EACH (candidate, &plan->candidates)
        add_spawn(plan, candidate, &indexes);
    wb_name_map_free(&indexes);
}

void wb_fill_ship_level(wb_ship_plan *plan) {
    wb_level *level = plan->common->level;
    level->info.ship = plan->recipe->ship;
    level->info.depth = plan->recipe->depth;
    move_paths(plan);
    add_spawns(plan);
    wb_waypoint *points = WB_TAKE(&level->arena, wb_waypoint, plan->route.count);
    memcpy(points, plan->route.items, plan->route.count * sizeof *points);
    level->route = (wb_route){.points = points, .count = plan->route.count};
}
