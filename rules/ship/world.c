#include "rules/ship/world.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/random.h"

void wb_world_start(wb_world *world, const wb_level *level, uint64_t seed, int64_t step) {
    assert(level->spawn_count <= WB_MOST_SPAWNS);
    memset(world, 0, sizeof *world);
    world->level = level;
    world->seed = seed;
    world->step = step;

    double time = wb_world_time(world);
    double route_x = wb_level_route(level, time);
    world->x = wb_clamp(route_x, 0, 1);
    world->velocity = (route_x - wb_level_route(level, time - WB_STEP_SECONDS)) / WB_STEP_SECONDS;
    while (world->first_spawn < level->spawn_count && level->spawns[world->first_spawn].leave < time)
        world->first_spawn++;
    world->next_spawn = world->first_spawn;
}

static uint64_t hash_doubles(uint64_t hash, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = wb_key(hash, bits);
    }
    return hash;
}

uint64_t wb_world_hash(const wb_world *world) {
    const double ship_state[] = {
        (double)world->step,        world->x,           world->velocity, (double)world->shielded_until,
        (double)world->reloaded_at, world->shots_fired,
    };
    uint64_t hash = hash_doubles(world->seed, ship_state, WB_COUNT(ship_state));

    const wb_scoreboard *board = &world->scoreboard;
    const double scores[] = {
        (double)board->score, board->combo, board->best_combo, board->collected,
        board->missed,        board->hits,  board->destroyed,  board->close_calls,
    };
    hash = hash_doubles(hash, scores, WB_COUNT(scores));

    for (size_t i = 0; i < WB_MOST_MISSILES; i++) {
        const wb_missile *missile = &world->missiles[i];
        if (!missile->flying)
            continue;
        const double state[] = {missile->position.x, missile->position.y, missile->velocity.x,
                                missile->velocity.y};
        hash = hash_doubles(hash, state, WB_COUNT(state));
    }
    for (size_t i = 0; i < WB_MOST_DAMAGED_ENEMIES; i++) {
        const wb_damaged_enemy *damaged = &world->damaged_enemies[i];
        if (!damaged->enemy)
            continue;
        const double state[] = {(double)damaged->enemy->index, damaged->damage, damaged->offset.x,
                                damaged->offset.y};
        hash = hash_doubles(hash, state, WB_COUNT(state));
    }
    size_t removed_bytes = (world->level->spawn_count + 7) / 8;
    for (size_t i = 0; i < removed_bytes; i++)
        hash = wb_key(hash, world->removed[i]);
    return hash;
}
