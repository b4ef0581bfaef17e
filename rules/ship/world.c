#include "rules/ship/world.h"

#include <string.h>

#include "base/numbers.h"
#include "base/random.h"

#define STEP (1.0 / WB_STEP_RATE)
#define CLOSE_CALL_GAP 0.05 /* between the hulls, as a threat crosses the line */
#define CLOSE_CALL_POINTS 80
#define LATE_SHOT_BONUS 2.0 /* an enemy at the ship's line is worth this much more than at the far end */
#define MISSILE_SPEED 4.5
#define MISSILE_RADIUS 0.015
#define MISSILE_TURN 14.0 /* the share of its error in heading that a missile mends in a second */
#define LOCK_WIDTH 0.22   /* how far to the side an enemy can be and still draw a missile */
#define KNOCK_SPEED 2.2
/* A little under critical damping, so that an enemy swings past its track once. */
#define SPRING_STIFFNESS 90.0
#define SPRING_DAMPING 11.0

enum { SHIELD_STEPS = WB_STEP_RATE * 3 / 4, RELOAD_STEPS = WB_STEP_RATE / 5 };

void wb_world_start(wb_world *world, const wb_level *level, uint64_t seed, int64_t step) {
    memset(world, 0, sizeof *world);
    world->level = level, world->seed = seed, world->step = step;
    double time = wb_world_time(world);
    world->x = wb_clamp(wb_level_route(level, time), 0, 1);
    world->velocity = (wb_level_route(level, time) - wb_level_route(level, time - STEP)) / STEP;
    world->first = world->next = wb_cursor_at(level, time).spawn;
}

int wb_world_multiplier(const wb_world *world) {
    return WB_MIN(1 + world->tally.combo / WB_COMBO_A_TIER, WB_TOP_MULTIPLIER);
}

const wb_wound *wb_world_wound(const wb_world *world, const wb_spawn *enemy) {
    for (const wb_wound *wound = world->wounds; wound < world->wounds + WB_MOST_WOUNDS; wound++)
        if (wound->enemy == enemy)
            return wound;
    return NULL;
}

static void remove_spawn(wb_world *world, const wb_spawn *spawn) {
    world->gone[spawn->index / 8] |= (uint8_t)(1U << (spawn->index % 8));
}

static bool is_flying(const wb_world *world, const wb_spawn *spawn) {
    return spawn->leave >= wb_world_time(world) && !wb_world_is_gone(world, spawn);
}

static void report(wb_happenings *happenings, wb_happening happening) {
    if (happenings->count < WB_MOST_STEP_EVENTS)
        happenings->items[happenings->count++] = happening;
}

static void reward(wb_world *world, wb_happening happening, wb_happenings *happenings) {
    wb_tally *tally = &world->tally;
    happening.points *= wb_world_multiplier(world);
    tally->score += happening.points;
    tally->combo++;
    tally->best_combo = WB_MAX(tally->best_combo, tally->combo);
    report(happenings, happening);
}

static void move_ship(wb_world *world, wb_input input) {
    const wb_ship *ship = &world->level->info.ship;
    double wanted = ship->max_speed * WB_MAX(input.steer, -WB_FULL_STEER) / WB_FULL_STEER,
           most = ship->acceleration * STEP;
    world->velocity += wb_clamp(wanted - world->velocity, -most, most);
    double x = world->x + world->velocity * STEP;
    world->x = wb_clamp(x, 0, 1);
    if (world->x != x)
        world->velocity = 0;
}

static void meet(wb_world *world, const wb_spawn *spawn, wb_happenings *happenings) {
    double time = wb_world_time(world), reach = world->level->info.ship.radius + spawn->prototype->radius;
    bool crossing = spawn->crosses && spawn->time > time - STEP && spawn->time <= time;
    /* In the step that holds the crossing, contact is judged at the crossing itself. */
    wb_point at = wb_spawn_position(spawn, crossing ? spawn->time : time);
    double across = at.x - (crossing ? world->x - world->velocity * (time - spawn->time) : world->x);
    bool touching = across * across + at.y * at.y < reach * reach;
    if (spawn->prototype->role == WB_ROLE_PICKUP) {
        /* A pickup is not taken early, so that collecting it sounds on the music. */
        if (touching && (time >= spawn->time || !spawn->crosses)) {
            remove_spawn(world, spawn);
            world->tally.collected++;
            reward(world, (wb_happening){WB_HAPPENED_COLLECT, spawn, at, spawn->prototype->score},
                   happenings);
        } else if (spawn->leave < time + STEP) {
            world->tally.missed++;
            report(happenings, (wb_happening){WB_HAPPENED_MISS, spawn, at, 0});
        }
    } else if (world->step < world->shielded_until) {
        return;
    } else if (touching) {
        remove_spawn(world, spawn);
        world->tally.hits++;
        world->tally.combo = 0;
        world->shielded_until = world->step + SHIELD_STEPS;
        report(happenings, (wb_happening){WB_HAPPENED_CRASH, spawn, at, 0});
    } else if (crossing && fabs(across) - reach < CLOSE_CALL_GAP) {
        int points = 10 * (int)ceil(CLOSE_CALL_POINTS / 10.0 * (1 - (fabs(across) - reach) / CLOSE_CALL_GAP));
        world->tally.close_calls++;
        reward(world, (wb_happening){WB_HAPPENED_CLOSE_CALL, spawn, at, points}, happenings);
    }
}

static void strike(wb_world *world, const wb_spawn *enemy, const wb_missile *missile,
                   wb_happenings *happenings) {
    const wb_wound *found = wb_world_wound(world, enemy);
    found = found ? found : wb_world_wound(world, NULL);
    wb_wound spare = {0}, *wound = found ? &world->wounds[found - world->wounds] : &spare;
    wb_point at = wb_spawn_position(enemy, wb_world_time(world));
    wound->enemy = enemy;
    wound->velocity.x += KNOCK_SPEED * missile->velocity.x / MISSILE_SPEED;
    wound->velocity.y += KNOCK_SPEED * missile->velocity.y / MISSILE_SPEED;
    if (++wound->damage < enemy->prototype->health) {
        report(happenings, (wb_happening){WB_HAPPENED_WOUND, enemy, missile->at, 0});
        return;
    }
    double lateness = wb_clamp(1 - at.y / world->level->info.depth, 0, 1);
    int points = 10 * (int)round(enemy->prototype->score * (1 + LATE_SHOT_BONUS * lateness) / 10);
    remove_spawn(world, enemy);
    world->tally.destroyed++;
    reward(world, (wb_happening){WB_HAPPENED_DESTROY, enemy, at, points}, happenings);
}

static void fly_missile(wb_world *world, wb_missile *missile, wb_happenings *happenings) {
    wb_point aim = {0, 1};
    double nearest = INFINITY;
    for (size_t i = world->first; i < world->next; i++) {
        const wb_spawn *enemy = &world->level->spawns[i];
        if (enemy->prototype->role != WB_ROLE_ENEMY || !is_flying(world, enemy))
            continue;
        wb_point at = wb_spawn_position(enemy, wb_world_time(world)),
                 away = {at.x - missile->at.x, at.y - missile->at.y};
        double distance = sqrt(away.x * away.x + away.y * away.y);
        if (distance < enemy->prototype->radius + MISSILE_RADIUS) {
            strike(world, enemy, missile, happenings);
            missile->flying = false;
            return;
        }
        if (away.y > 0 && fabs(away.x) < LOCK_WIDTH + enemy->prototype->radius && distance < nearest)
            nearest = distance,
            aim = (wb_point){2 * away.x / distance, away.y / distance}; /* leads a closing target */
    }
    missile->velocity.x += (aim.x * MISSILE_SPEED - missile->velocity.x) * MISSILE_TURN * STEP;
    missile->velocity.y += (aim.y * MISSILE_SPEED - missile->velocity.y) * MISSILE_TURN * STEP;
    missile->at.x += missile->velocity.x * STEP;
    missile->at.y += missile->velocity.y * STEP;
    missile->flying = missile->at.y < world->level->info.depth;
}

static void run_missiles(wb_world *world, bool fire, wb_happenings *happenings) {
    for (wb_missile *missile = world->missiles; missile < world->missiles + WB_MOST_MISSILES; missile++) {
        if (missile->flying) {
            fly_missile(world, missile, happenings);
        } else if (fire && world->step >= world->loaded_at) {
            double side = world->fired++ % 2 ? -1 : 1,
                   kick = 0.3 + 0.4 * wb_random(world->seed, (uint64_t)world->fired);
            *missile = (wb_missile){{world->x, 0}, {side * kick, MISSILE_SPEED / 2}, true};
            world->loaded_at = world->step + RELOAD_STEPS;
            report(happenings, (wb_happening){WB_HAPPENED_FIRE, NULL, missile->at, 0});
        }
    }
}

static void relax_wounds(wb_world *world) {
    for (wb_wound *wound = world->wounds; wound < world->wounds + WB_MOST_WOUNDS; wound++) {
        if (!wound->enemy)
            continue;
        wound->velocity.x -= (SPRING_STIFFNESS * wound->offset.x + SPRING_DAMPING * wound->velocity.x) * STEP;
        wound->velocity.y -= (SPRING_STIFFNESS * wound->offset.y + SPRING_DAMPING * wound->velocity.y) * STEP;
        wound->offset.x += wound->velocity.x * STEP;
        wound->offset.y += wound->velocity.y * STEP;
        if (!is_flying(world, wound->enemy))
            *wound = (wb_wound){0};
    }
}

void wb_world_step(wb_world *world, wb_input input, wb_happenings *happenings) {
    const wb_level *level = world->level;
    happenings->count = 0;
    world->step++;
    move_ship(world, input);
    for (; world->next < level->spawn_count && level->spawns[world->next].appear <= wb_world_time(world);
         world->next++) {
        const wb_spawn *spawn = &level->spawns[world->next];
        if (spawn->parent && wb_world_is_gone(world, spawn->parent))
            remove_spawn(world, spawn);
    }
    while (world->first < world->next && !is_flying(world, &level->spawns[world->first]))
        world->first++;
    for (size_t i = world->first; i < world->next; i++)
        if (level->spawns[i].prototype->role != WB_ROLE_DECOR && is_flying(world, &level->spawns[i]))
            meet(world, &level->spawns[i], happenings);
    run_missiles(world, input.fire, happenings);
    relax_wounds(world);
}

static uint64_t fold(uint64_t hash, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = wb_key(hash, bits);
    }
    return hash;
}

uint64_t wb_world_hash(const wb_world *world) {
    const wb_tally *tally = &world->tally;
    const double state[] = {
        (double)world->step,      world->x,          world->velocity,      (double)world->shielded_until,
        (double)world->loaded_at, world->fired,      (double)tally->score, tally->combo,
        tally->best_combo,        tally->collected,  tally->missed,        tally->hits,
        tally->destroyed,         tally->close_calls};
    uint64_t hash = fold(world->seed, state, sizeof state / sizeof *state);
    for (const wb_missile *missile = world->missiles; missile < world->missiles + WB_MOST_MISSILES; missile++)
        if (missile->flying)
            hash = fold(
                hash, (double[]){missile->at.x, missile->at.y, missile->velocity.x, missile->velocity.y}, 4);
    for (const wb_wound *wound = world->wounds; wound < world->wounds + WB_MOST_WOUNDS; wound++)
        if (wound->enemy)
            hash = fold(
                hash,
                (double[]){(double)wound->enemy->index, wound->damage, wound->offset.x, wound->offset.y}, 4);
    for (size_t i = 0; i < (world->level->spawn_count + 7) / 8; i++)
        hash = wb_key(hash, world->gone[i]);
    return hash;
}

/* The speed from which the ship can just stop after `distance`, braking with this share of its power. */
static double approach_speed(const wb_ship *ship, double distance, double power) {
    double braking = power * ship->acceleration, half_step = braking * STEP / 2;
    double speed = sqrt(half_step * half_step + 2 * braking * fabs(distance)) - half_step;
    return copysign(fmin(speed, fabs(distance) / STEP), distance);
}

static wb_input input_for(const wb_ship *ship, double speed) {
    return (wb_input){.steer = (int16_t)round(wb_clamp(speed / ship->max_speed, -1, 1) * WB_FULL_STEER)};
}

wb_input wb_steer_to(const wb_world *world, double x) {
    const wb_ship *ship = &world->level->info.ship;
    return input_for(ship, approach_speed(ship, wb_clamp(x, 0, 1) - world->x, 0.9));
}

wb_input wb_autopilot(const wb_world *world) {
    const wb_ship *ship = &world->level->info.ship;
    double time = wb_world_time(world), now = wb_level_route(world->level, time);
    double speed = (wb_level_route(world->level, time + STEP) - now) / STEP;
    return input_for(ship, speed + approach_speed(ship, now - world->x, 0.5));
}
