#include "generator/games/ship/bursts.h"

#include "generator/games/ship/footprint.h"
#include "generator/games/ship/paths.h"
#include "generator/games/ship/room.h"
#include "generator/games/ship/shots.h"

/* The longest that an enemy is in view before its time. */
#define SECONDS_AHEAD 30.0
/* A shot that is slanted more than this, as the share of its speed that is toward the line, never gets there.
 */
#define LEAST_APPROACH 0.05
/* From the start of a ray to its time. Any less, and rounding to milliseconds would change its speed. */
#define LEAST_RAY_SECONDS 0.02

typedef struct {
    wb_ship_plan *plan;
    size_t sorted_count; /* shots are added after these */
    const wb_planned_burst *burst;
    double speed;
} burst_firer;

/* In a loop, an enemy of the next lap may have entered, or one of the last may not have left. So this gives
 * the time as that enemy's own lap counts it. */
static double time_in_lap_of(const wb_ship_plan *plan, const wb_candidate *enemy, double time) {
    double loop_seconds = plan->common->loop_seconds;
    if (time >= enemy->spawn.leave)
        return time - loop_seconds;
    return time <= enemy->spawn.appear ? time + loop_seconds : time;
}

/* The time is in the enemy's lap. */
static bool may_fire(const burst_firer *firer, const wb_candidate *enemy, double time) {
    const wb_planned_burst *burst = firer->burst;
    if (!wb_is_enemy_in_flight(enemy, time) ||
        !wb_is_in_firing_position(firer->plan, wb_spawn_position(&enemy->spawn, time)))
        return false;
    if (burst->shot.parent)
        return !strcmp(burst->shot.parent, enemy->spawn.id);
    int shooter = burst->recipe->shooter;
    return shooter == WB_NOT_GIVEN ||
           enemy->spawn.prototype == &firer->plan->common->level->prototypes[shooter];
}

/* The index of a boss if there is one, and otherwise of the enemy that is farthest off; or SIZE_MAX. */
static size_t choose_shooter(const burst_firer *firer) {
    const wb_ship_plan *plan = firer->plan;
    double fired = firer->burst->shot.spawn.time;
    size_t best = SIZE_MAX;
    double best_height = 0;
    size_t end = wb_first_candidate_from(plan, firer->sorted_count, fired + SECONDS_AHEAD);
    if (plan->common->loop_seconds > 0)
        end = firer->sorted_count;
    for (size_t i = 0; i < end; i++) {
        const wb_candidate *enemy = &plan->candidates.items[i];
        double time = time_in_lap_of(plan, enemy, fired);
        if (!may_fire(firer, enemy, time))
            continue;
        double height =
            wb_spawn_position(&enemy->spawn, time).y + (enemy->spawn.crosses ? 0 : plan->recipe->depth);
        if (height > best_height) {
            best_height = height;
            best = i;
        }
    }
    return best;
}

/* Of a burst's spread, from its middle or its start. */
static double heading_of(const wb_burst_recipe *recipe, int number) {
    bool goes_round = recipe->kind == WB_BURST_RING || recipe->kind == WB_BURST_SPIRAL;
    if (goes_round)
        return recipe->turn + recipe->spread * number / recipe->count;
    return recipe->turn + (recipe->count > 1 ? recipe->spread * (number / (recipe->count - 1.0) - 0.5) : 0);
}

static wb_point direction_of(const burst_firer *firer, int number, wb_point start, double time) {
    const wb_burst_recipe *recipe = firer->burst->recipe;
    wb_point turned = wb_heading_direction(heading_of(recipe, number));
    if (recipe->kind != WB_BURST_AIMED)
        return turned;
    wb_point target = {wb_route_x(wb_planned_route(firer->plan), time), 0};
    double distance = wb_distance(start, target);
    wb_point aim = {(target.x - start.x) / distance, -start.y / distance};
    /* The aim, turned by as much as `turned` is from straight down. */
    return (wb_point){-aim.x * turned.y - aim.y * turned.x, aim.x * turned.x - aim.y * turned.y};
}

static void aim_at(const burst_firer *firer, wb_spawn *shot, double x, double fired) {
    shot->x = wb_round_spawn(x);
    shot->time = wb_round_spawn(fired + wb_distance(shot->from, (wb_point){x, 0}) / firer->speed);
    wb_set_flight(firer->plan, shot, WB_STRAIGHT, shot->time - fired);
}

/* A route that stays where it was aimed at is just missed. */
static void miss_route(const burst_firer *firer, wb_spawn *shot, double fired) {
    const wb_ship_plan *plan = firer->plan;
    if (wb_clears_route(plan, shot, 0))
        return;
    double gap = wb_setting_at(plan->common, firer->burst->shot.rule, WB_SET_GAP,
                               wb_curve_input_at(plan->common, firer->burst->shot.scope, fired));
    wb_interval blocked = wb_blocked_positions(wb_planned_route(plan), &plan->recipe->ship, shot);
    double left = blocked.low - gap;
    double right = blocked.high + gap;
    bool is_left_better = left >= 0 && (right > 1 || shot->x - left < right - shot->x);
    aim_at(firer, shot, fmin(is_left_better ? left : right, 1), fired);
}

/* Returns false if it cannot fly. */
static bool fly_off(const burst_firer *firer, wb_spawn *shot, int number, double fired) {
    wb_ship_plan *plan = firer->plan;
    if (firer->burst->recipe->kind == WB_BURST_AIMED)
        return false;
    int ray = wb_ray_path(plan, heading_of(firer->burst->recipe, number), shot->from.y);
    if (ray == WB_STRAIGHT)
        return false;
    const wb_path *path = &plan->paths.items[ray]->path;
    shot->x = wb_round_spawn(shot->from.x - wb_path_point(path, 0).x);
    shot->time = wb_round_spawn(
        fired + fmax(WB_RAY_ANCHOR * wb_leg_length(path->legs) / firer->speed, LEAST_RAY_SECONDS));
    wb_set_flight(plan, shot, ray, shot->time - fired);
    return shot->x >= 0 && shot->x <= 1;
}

/* A lock holds the generated shots of its passage already. */
static bool is_locked_out(const wb_ship_plan *plan, const wb_candidate *shot) {
    WB_EACH (span, &plan->locked_spans)
        if (shot->rule && shot->spawn.time >= span->low && shot->spawn.time < span->high)
            return true;
    return false;
}

/* A shot that arrives after a loop's seam belongs to the lap that starts there. Returns the seconds by which
 * its times went back. */
static double carry_over_seam(const wb_ship_plan *plan, wb_spawn *shot) {
    double loop_seconds = plan->common->loop_seconds;
    if (loop_seconds == 0)
        return 0;
    double skipped = floor(shot->time / loop_seconds) * loop_seconds;
    shot->appear = wb_round_spawn(shot->appear - skipped);
    shot->time = wb_round_spawn(shot->time - skipped);
    shot->leave = wb_round_spawn(wb_spawn_natural_leave(shot));
    return skipped;
}

static void fire_shot(const burst_firer *firer, size_t shooter, int number) {
    wb_ship_plan *plan = firer->plan;
    const wb_planned_burst *burst = firer->burst;
    const wb_candidate *enemy = &plan->candidates.items[shooter];
    double first_fired = burst->shot.spawn.time;
    double over = wb_length_seconds(burst->recipe->over, &plan->common->grid, first_fired);
    double fired = wb_round_spawn(first_fired + over * number / burst->recipe->count);
    double enemy_time = time_in_lap_of(plan, enemy, fired);
    if (!may_fire(firer, enemy, enemy_time))
        return;
    wb_point at = wb_spawn_position(&enemy->spawn, enemy_time);
    wb_candidate shot = burst->shot;
    shot.parent = enemy->spawn.id;
    shot.fixed = false;
    shot.has_line = false;
    shot.closes_lanes = false;
    shot.is_shot = false;
    shot.range = (wb_interval){0, 1};
    shot.spawn =
        (wb_spawn){.prototype = shot.spawn.prototype, .from = {wb_round_spawn(at.x), wb_round_spawn(at.y)}};

    wb_point direction = direction_of(firer, number, shot.spawn.from, fired);
    double crossing = at.x + direction.x * at.y / fmax(-direction.y, LEAST_APPROACH);
    if (-direction.y > LEAST_APPROACH && crossing >= 0 && crossing <= 1) {
        aim_at(firer, &shot.spawn, crossing, fired);
        if (burst->recipe->kind == WB_BURST_AIMED)
            miss_route(firer, &shot.spawn, fired);
    } else if (!fly_off(firer, &shot.spawn, number, fired)) {
        return;
    }
    double skipped = carry_over_seam(plan, &shot.spawn);
    shot.has_parent_in_another_lap = fabs(fired - skipped - enemy_time) > WB_SAME_MOMENT;
    bool is_in_track = shot.spawn.time <= plan->common->analysis->track.duration;
    if (is_in_track && !is_locked_out(plan, &shot) && wb_clears_route(plan, &shot.spawn, 0))
        wb_add_candidate(plan, &shot,
                         wb_plan_format(plan->common, "%s#shot%d", burst->wanted_id, number + 1));
}

/* A rule may well outlast its enemies, so only one that never fires is warned of. */
static void warn_of_unfired(wb_ship_plan *plan, const wb_planned_burst *burst,
                            const wb_name_map *fired_rules) {
    if (!burst->shot.rule)
        wb_plan_warn(plan->common, burst->shot.spawn.time,
                     "No enemy is in position to fire the burst \"%s\".", burst->wanted_id);
    else if (!wb_name_map_find(fired_rules, burst->shot.rule->name))
        wb_plan_warn(plan->common, WB_WHOLE_LEVEL, "Rule \"%s\" has no enemy in position to fire its bursts.",
                     burst->shot.rule->name);
}

void wb_fire_bursts(wb_ship_plan *plan) {
    if (!plan->bursts.count)
        return;
    burst_firer firer = {.plan = plan, .sorted_count = plan->candidates.count};
    wb_name_map fired_rules = {0};
    WB_LIST(const wb_planned_burst *) unfired = {0};
    WB_EACH (burst, &plan->bursts) {
        firer.burst = burst;
        firer.speed = burst->recipe->speed;
        if (firer.speed == 0)
            firer.speed =
                plan->recipe->depth / fmax(burst->shot.spawn.time - burst->shot.spawn.appear, WB_SAME_MOMENT);
        size_t shooter = choose_shooter(&firer);
        if (shooter == SIZE_MAX)
            WB_PUSH(&unfired, burst);
        else if (burst->shot.rule)
            wb_name_map_set(&fired_rules, burst->shot.rule->name, true);
        for (int i = 0; shooter != SIZE_MAX && i < burst->recipe->count && !wb_plan_is_overfull(plan->common);
             i++)
            fire_shot(&firer, shooter, i);
    }
    WB_EACH (burst, &unfired)
        warn_of_unfired(plan, *burst, &fired_rules);
    WB_CLEAR(&unfired);
    wb_name_map_free(&fired_rules);
    WB_CLEAR(&plan->bursts);
    wb_sort_candidates(plan);
}
