#include "generator/games/ship/shots.h"

#include "generator/games/ship/room.h"

/* An enemy that is in flight will cross no later than a slow approach takes. */
#define SECONDS_AHEAD 10.0

/* An enemy further than this from the middle is out of sight. */
#define FARTHEST_ASIDE 0.6
/* Taken off a boss's distance. It is the width of the field, so a boss fires whenever one is about. */
#define BOSS_ADVANTAGE 1

/* A ray starts up to this far from the middle of its enemy. */
#define RAY_SLACK 0.05

/* Shots are fired on a half beat: the latest that gives enough warning, or up to this many in all. */
enum { HALF_BEATS_TRIED = 4 };

static bool can_fire(const wb_candidate *enemy, const wb_candidate *shot, double time) {
    return wb_is_enemy_in_flight(enemy, time) && enemy->rule == shot->rule;
}

bool wb_is_in_firing_position(const wb_ship_plan *plan, wb_point at) {
    double depth = plan->recipe->depth;
    return at.y >= plan->tuning.settling.least_shot_height * depth && at.y <= depth &&
           fabs(at.x - WB_MID_FIELD) <= FARTHEST_ASIDE;
}

/* Has the nearest enemy fire it whose line of fire leaves the route clear. Returns whether there is one. */
static bool fire_at(const wb_ship_plan *plan, wb_candidate *shot, double time) {
    wb_candidate best = {0};
    double nearest = INFINITY;
    size_t count = plan->candidates.count;
    size_t i = wb_first_candidate_from(plan, count, time - plan->tuning.settling.longest_enemy_seconds);
    for (; i < count && plan->candidates.items[i].spawn.time < time + SECONDS_AHEAD; i++) {
        const wb_candidate *enemy = &plan->candidates.items[i];
        if (!can_fire(enemy, shot, time))
            continue;
        wb_point at = wb_spawn_position(&enemy->spawn, time);
        double distance = fabs(at.x - shot->spawn.x) - (enemy->spawn.crosses ? 0 : BOSS_ADVANTAGE);
        if (distance >= nearest || !wb_is_in_firing_position(plan, at))
            continue;
        wb_candidate aimed = *shot;
        aimed.parent = enemy->spawn.id;
        aimed.spawn.from = (wb_point){wb_round_spawn(at.x), wb_round_spawn(at.y)};
        wb_set_flight(plan, &aimed.spawn, WB_STRAIGHT, aimed.spawn.time - time);
        if (wb_clears_route(plan, &aimed.spawn, 0)) {
            nearest = distance;
            best = aimed;
        }
    }
    if (!best.parent)
        return false;
    *shot = best;
    return true;
}

static void aim_shot(const wb_ship_plan *plan, wb_candidate *shot) {
    const wb_settle_tuning *tuning = &plan->tuning.settling;
    const wb_grid *grid = &plan->common->grid;
    double warning = shot->spawn.time - shot->spawn.appear;
    double least_flight = fmax(tuning->shot_warning_share * warning, tuning->least_shot_seconds);
    double latest_half_beat = floor(2 * wb_grid_beats(grid, shot->spawn.time - least_flight));
    for (int earlier = 0; earlier < HALF_BEATS_TRIED; earlier++)
        if (fire_at(plan, shot, wb_round_spawn(wb_grid_seconds(grid, (latest_half_beat - earlier) / 2))))
            return;
}

void wb_aim_shots(wb_ship_plan *plan) {
    WB_EACH (candidate, &plan->candidates)
        if (candidate->is_shot && !candidate->dropped && !candidate->settled)
            aim_shot(plan, candidate);
}

/* The enemy that is where the shot starts, as it starts; or NULL. */
static const wb_candidate *find_shooter(const wb_ship_plan *plan, const wb_spawn *shot) {
    wb_point start = wb_spawn_position(shot, shot->appear);
    size_t count = plan->candidates.count;
    size_t i =
        wb_first_candidate_from(plan, count, shot->appear - plan->tuning.settling.longest_enemy_seconds);
    for (; i < count && plan->candidates.items[i].spawn.time < shot->appear + SECONDS_AHEAD; i++) {
        const wb_candidate *enemy = &plan->candidates.items[i];
        if (wb_is_enemy_in_flight(enemy, shot->appear) &&
            wb_distance(wb_spawn_position(&enemy->spawn, shot->appear), start) <=
                enemy->spawn.prototype->radius + RAY_SLACK)
            return enemy;
    }
    return NULL;
}

void wb_find_parents(wb_ship_plan *plan) {
    wb_name_map enemies = {0};
    for (size_t i = 0; i < plan->candidates.count; i++) {
        const wb_candidate *candidate = &plan->candidates.items[i];
        if (candidate->spawn.prototype->role == WB_ROLE_ENEMY)
            wb_name_map_set(&enemies, candidate->spawn.id, (long long)i);
    }
    WB_EACH (shot, &plan->candidates) {
        if (!shot->parent || shot->dropped)
            continue;
        const long long *index = wb_name_map_find(&enemies, shot->parent);
        const wb_candidate *named = index ? &plan->candidates.items[*index] : NULL;
        bool is_edit = !shot->settled && shot->fixed;
        if (named && named->dropped && !is_edit) {
            shot->dropped = true;
            continue;
        }
        if (shot->has_parent_in_another_lap) { /* which a level has no way to name */
            shot->parent = NULL;
            continue;
        }
        bool is_written_by_hand = !shot->rule && !shot->is_locked && !is_edit;
        if (is_written_by_hand || (named && wb_is_enemy_in_flight(named, shot->spawn.appear)))
            continue;
        const wb_candidate *shooter = find_shooter(plan, &shot->spawn);
        shot->parent = shooter ? shooter->spawn.id : NULL;
        shot->dropped = !shooter && shot->rule;
    }
    wb_name_map_free(&enemies);
}
