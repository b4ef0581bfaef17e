#include "generator/games/ship/shots.h"

#include "generator/games/ship/room.h"

/* An enemy that is in flight crossed, or had its accent, no longer ago than a boss stays, and will cross no
 * later than a slow approach takes. */
#define SECONDS_BACK 20.0
#define SECONDS_AHEAD 10.0

/* An enemy further than this from the middle is out of sight. */
#define FARTHEST_ASIDE 0.6
/* Taken off a boss's distance. It is the width of the field, so a boss fires whenever one is about. */
#define BOSS_ADVANTAGE 1

/* Shots are fired on a half beat: the latest that gives enough warning, or up to this many in all. */
enum { HALF_BEATS_TRIED = 4 };

static bool can_fire(const wb_candidate *enemy, const wb_candidate *shot, double time) {
    const wb_spawn *spawn = &enemy->spawn;
    bool is_in_flight = spawn->appear < time && spawn->leave > time;
    return is_in_flight && !enemy->dropped && enemy->rule == shot->rule &&
           spawn->prototype->role == WB_ROLE_ENEMY;
}

static bool is_in_firing_position(const wb_ship_plan *plan, wb_point at) {
    double depth = plan->recipe->depth;
    return at.y >= plan->tuning.settling.least_shot_height * depth && at.y <= depth &&
           fabs(at.x - WB_MID_FIELD) <= FARTHEST_ASIDE;
}

/* Has the nearest enemy fire it whose line of fire leaves the route clear. Returns whether there is one. */
static bool fire_at(const wb_ship_plan *plan, wb_candidate *shot, double time) {
    wb_candidate best = {0};
    double nearest = INFINITY;
    size_t count = plan->candidates.count;
    size_t i = wb_first_candidate_from(plan, count, time - SECONDS_BACK);
    for (; i < count && plan->candidates.items[i].spawn.time < time + SECONDS_AHEAD; i++) {
        const wb_candidate *enemy = &plan->candidates.items[i];
        if (!can_fire(enemy, shot, time))
            continue;
        wb_point at = wb_spawn_position(&enemy->spawn, time);
        double distance = fabs(at.x - shot->spawn.x) - (enemy->spawn.crosses ? 0 : BOSS_ADVANTAGE);
        if (distance >= nearest || !is_in_firing_position(plan, at))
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
        if (candidate->is_shot && !candidate->dropped)
            aim_shot(plan, candidate);
}
