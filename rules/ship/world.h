/* The game's rules: a pure fixed-step function over a world that can be copied. The viewer, the
 * autopilot and replays all run it. */
#ifndef WB_RULES_SHIP_WORLD_H
#define WB_RULES_SHIP_WORLD_H

#include <stdint.h>

#include "level/model.h"

enum {
    WB_STEP_RATE = 240,
    WB_FULL_STEER = 32767,
    WB_MOST_MISSILES = 16,
    WB_MOST_WOUNDS = 64,
    WB_MOST_STEP_EVENTS = 32,
    WB_COMBO_A_TIER = 8, /* each tier adds one to the multiplier */
    WB_TOP_MULTIPLIER = 8,
};

typedef struct {
    int16_t steer; /* the wanted speed, as a share of the ship's top speed */
    bool fire;
} wb_input;

typedef struct {
    wb_point at, velocity;
    bool flying;
} wb_missile;

/* An enemy that has been hit. The knock-back is for the picture alone: contact follows the file. */
typedef struct {
    const wb_spawn *enemy;
    int damage;
    wb_point offset, velocity;
} wb_wound;

typedef struct {
    int64_t score;
    int combo, best_combo;
    int collected, missed, hits, destroyed, close_calls;
} wb_tally;

typedef struct {
    const wb_level *level;
    uint64_t seed;
    int64_t step;
    double x, velocity;
    int64_t shielded_until, loaded_at; /* steps */
    int fired;
    wb_tally tally;
    size_t first, next; /* the spawns that may be in flight */
    wb_missile missiles[WB_MOST_MISSILES];
    wb_wound wounds[WB_MOST_WOUNDS];
    uint8_t gone[WB_MOST_SPAWNS / 8]; /* collected, destroyed or never fired */
} wb_world;

typedef enum {
    WB_HAPPENED_COLLECT,
    WB_HAPPENED_MISS,
    WB_HAPPENED_CRASH,
    WB_HAPPENED_CLOSE_CALL,
    WB_HAPPENED_FIRE,
    WB_HAPPENED_WOUND,
    WB_HAPPENED_DESTROY,
} wb_happening_kind;

typedef struct {
    wb_happening_kind kind;
    const wb_spawn *spawn; /* NULL for firing */
    wb_point at;
    int points;
} wb_happening;

typedef struct {
    wb_happening items[WB_MOST_STEP_EVENTS];
    size_t count;
} wb_happenings;

/* Starts at a step, with the ship on the route. */
void wb_world_start(wb_world *world, const wb_level *level, uint64_t seed, int64_t step);
/* Advances one step, and lists what there is to show of it. */
void wb_world_step(wb_world *world, wb_input input, wb_happenings *happenings);

static inline double wb_world_time(const wb_world *world) {
    return (double)world->step / WB_STEP_RATE;
}

static inline bool wb_world_is_gone(const wb_world *world, const wb_spawn *spawn) {
    return world->gone[spawn->index / 8] >> (spawn->index % 8) & 1U;
}

int wb_world_multiplier(const wb_world *world);
/* The enemy's wound, or NULL. */
const wb_wound *wb_world_wound(const wb_world *world, const wb_spawn *enemy);
/* Of all that decides what happens next. */
uint64_t wb_world_hash(const wb_world *world);

/* The input that brings the ship to a spot as fast as it can stop there. */
wb_input wb_steer_to(const wb_world *world, double x);
/* The input that flies the level's route. It never fires. */
wb_input wb_autopilot(const wb_world *world);

#endif
