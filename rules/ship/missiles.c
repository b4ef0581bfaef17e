/* In each step a missile picks the nearest enemy ahead of it, and eases its velocity toward that enemy.
 * With no target it turns straight ahead. Recorded replays depend on every constant here. */
#include "rules/ship/missiles.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/random.h"
#include "rules/ship/scoring.h"

#define MISSILE_SPEED 4.5      /* widths a second; it leaves the ship at half of this */
#define MISSILE_RADIUS 0.015   /* widths */
#define MISSILE_TURN_RATE 14.0 /* the share of its error in velocity that it corrects in a second */
#define HOMING_WIDTH 0.22      /* an enemy further to the side draws no missile, so the player has to aim */
#define HOMING_LEAD 2          /* sideways steering is this many times stronger, to lead a closing target */

/* Missiles leave to the right and left by turns, at a random speed in this range of widths a second. */
#define LEAST_LAUNCH_DRIFT 0.3
#define LAUNCH_DRIFT_RANGE 0.4

/* An enemy destroyed at the ship's line earns this many times its score extra, and one at the far end
 * nothing extra. That rewards the risk of letting it fire. */
#define LATE_KILL_BONUS 2.0

#define KNOCK_BACK_SPEED 2.2 /* widths a second, from a missile at full speed */
/* The spring that undoes a knock-back, for a mass of 1. It is under critical damping, so that an enemy
 * swings past its path once. */
#define SPRING_STIFFNESS 90.0
#define SPRING_DAMPING 11.0

enum { RELOAD_STEPS = WB_STEP_RATE / 5 }; /* five shots a second */

/* The slot that holds `enemy`, or with NULL a free one. WB_MOST_DAMAGED_ENEMIES if there is none. */
static size_t find_damage_slot(const wb_world *world, const wb_spawn *enemy) {
    size_t slot = 0;
    while (slot < WB_MOST_DAMAGED_ENEMIES && world->damaged_enemies[slot].enemy != enemy)
        slot++;
    return slot;
}

const wb_damaged_enemy *wb_world_damaged_enemy(const wb_world *world, const wb_spawn *enemy) {
    assert(enemy);
    size_t slot = find_damage_slot(world, enemy);
    return slot < WB_MOST_DAMAGED_ENEMIES ? &world->damaged_enemies[slot] : NULL;
}

/* Returns the hits that the enemy has now taken. If every slot is in use, this one is not remembered. */
static int add_damage(wb_world *world, const wb_spawn *enemy, const wb_missile *missile) {
    size_t slot = find_damage_slot(world, enemy);
    if (slot == WB_MOST_DAMAGED_ENEMIES)
        slot = find_damage_slot(world, NULL);
    if (slot == WB_MOST_DAMAGED_ENEMIES)
        return 1;

    wb_damaged_enemy *damaged = &world->damaged_enemies[slot];
    damaged->enemy = enemy;
    damaged->velocity.x += KNOCK_BACK_SPEED * missile->velocity.x / MISSILE_SPEED;
    damaged->velocity.y += KNOCK_BACK_SPEED * missile->velocity.y / MISSILE_SPEED;
    damaged->damage++;
    return damaged->damage;
}

static void hit_enemy(wb_world *world, const wb_spawn *enemy, const wb_missile *missile,
                      wb_world_events *events) {
    assert(enemy->prototype->role == WB_ROLE_ENEMY);
    int damage = add_damage(world, enemy, missile);
    if (damage < enemy->prototype->health) {
        wb_world_event event = {.kind = WB_WORLD_EVENT_DAMAGE, .spawn = enemy, .position = missile->position};
        wb_world_events_add(events, event);
        return;
    }

    wb_point position = wb_spawn_position(enemy, wb_world_time(world));
    double lateness = wb_clamp(1 - position.y / world->level->info.depth, 0, 1);
    double points = enemy->prototype->score * (1 + LATE_KILL_BONUS * lateness);
    wb_world_event event = {
        .kind = WB_WORLD_EVENT_DESTROY,
        .spawn = enemy,
        .position = position,
        .points = WB_POINTS_STEP * (int)round(points / WB_POINTS_STEP),
    };
    wb_world_remove(world, enemy);
    world->scoreboard.destroyed++;
    wb_world_award(world, event, events);
}

static void move_missile(wb_missile *missile, wb_point heading) {
    wb_point *velocity = &missile->velocity;
    velocity->x += (heading.x * MISSILE_SPEED - velocity->x) * MISSILE_TURN_RATE * WB_STEP_SECONDS;
    velocity->y += (heading.y * MISSILE_SPEED - velocity->y) * MISSILE_TURN_RATE * WB_STEP_SECONDS;
    missile->position.x += velocity->x * WB_STEP_SECONDS;
    missile->position.y += velocity->y * WB_STEP_SECONDS;
}

static void fly_missile(wb_world *world, wb_missile *missile, wb_world_events *events) {
    wb_point heading = {0, 1};
    double target_distance = INFINITY;
    for (size_t i = world->first_spawn; i < world->next_spawn; i++) {
        const wb_spawn *enemy = &world->level->spawns[i];
        if (enemy->prototype->role != WB_ROLE_ENEMY || !wb_world_is_flying(world, enemy))
            continue;
        wb_point position = wb_spawn_position(enemy, wb_world_time(world));
        wb_point to_enemy = {position.x - missile->position.x, position.y - missile->position.y};
        double distance = sqrt(to_enemy.x * to_enemy.x + to_enemy.y * to_enemy.y);
        if (distance < enemy->prototype->radius + MISSILE_RADIUS) {
            hit_enemy(world, enemy, missile, events);
            missile->flying = false;
            return;
        }
        bool is_in_sight = to_enemy.y > 0 && fabs(to_enemy.x) < HOMING_WIDTH + enemy->prototype->radius;
        if (is_in_sight && distance < target_distance) {
            target_distance = distance;
            heading = (wb_point){HOMING_LEAD * to_enemy.x / distance, to_enemy.y / distance};
        }
    }
    move_missile(missile, heading);
    missile->flying = missile->position.y < world->level->info.depth;
}

static void launch_missile(wb_world *world, wb_missile *missile, wb_world_events *events) {
    double side = world->shots_fired % 2 == 0 ? 1 : -1;
    world->shots_fired++;
    double drift =
        LEAST_LAUNCH_DRIFT + LAUNCH_DRIFT_RANGE * wb_random(world->seed, (uint64_t)world->shots_fired);
    *missile = (wb_missile){
        .position = {world->x, 0},
        .velocity = {side * drift, MISSILE_SPEED / 2},
        .flying = true,
    };
    world->reloaded_at = world->step + RELOAD_STEPS;
    wb_world_events_add(events, (wb_world_event){.kind = WB_WORLD_EVENT_FIRE, .position = missile->position});
}

void wb_step_missiles(wb_world *world, bool fire, wb_world_events *events) {
    for (size_t i = 0; i < WB_MOST_MISSILES; i++) {
        wb_missile *missile = &world->missiles[i];
        if (missile->flying)
            fly_missile(world, missile, events);
        else if (fire && world->step >= world->reloaded_at)
            launch_missile(world, missile, events);
    }
}

/* One axis of the damped spring, by semi-implicit Euler. */
static void step_spring(double *offset, double *velocity) {
    *velocity -= (SPRING_STIFFNESS * *offset + SPRING_DAMPING * *velocity) * WB_STEP_SECONDS;
    *offset += *velocity * WB_STEP_SECONDS;
}

void wb_step_knock_back(wb_world *world) {
    for (size_t i = 0; i < WB_MOST_DAMAGED_ENEMIES; i++) {
        wb_damaged_enemy *damaged = &world->damaged_enemies[i];
        if (!damaged->enemy)
            continue;
        step_spring(&damaged->offset.x, &damaged->velocity.x);
        step_spring(&damaged->offset.y, &damaged->velocity.y);
        if (!wb_world_is_flying(world, damaged->enemy))
            *damaged = (wb_damaged_enemy){0};
    }
}
