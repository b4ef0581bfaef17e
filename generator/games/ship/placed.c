#include "generator/games/ship/placed.h"

#include "generator/games/ship/paths.h"

bool wb_add_placed_spawn(wb_ship_plan *plan, const wb_placement *placement) {
    const wb_ship_placed_spawn *placed = placement->spawn->game;
    wb_spawn spawn = {
        .time = placement->time,
        .x = wb_round_spawn(placed->x),
        .duration = placement->duration,
        .prototype = &plan->common->level->prototypes[placed->prototype],
        .from = {wb_round_spawn(placed->from.x), wb_round_spawn(placed->from.y)},
        .mirror = placed->mirror && placed->path != WB_STRAIGHT,
    };
    int path = wb_path_lasting(plan, placed->path, spawn.duration);
    if (placed->has_heading)
        path = wb_ray_path(plan, placed->heading, spawn.from.y);
    wb_set_flight(plan, &spawn, path, placement->warning);
    wb_candidate candidate = {
        .spawn = spawn,
        .cause = placement->cause,
        .properties = &placement->spawn->properties,
        .scope = placement->scope,
        .parent = placed->parent,
        .fixed = !placed->movable,
        .range = {0, 1},
        .is_locked = placement->scope->lock != 0,
    };
    if (placed->burst) {
        WB_PUSH(&plan->bursts, (wb_planned_burst){placed->burst, candidate, placement->wanted_id});
        return false;
    }
    wb_add_candidate(plan, &candidate, placement->wanted_id);
    if (wb_in_play(&spawn))
        plan->has_placed_in_play = true;
    return wb_in_play(&spawn);
}
