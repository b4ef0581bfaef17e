/* The state of a ship game in progress. It is a plain value, so it can be copied. step.h advances it. */
#ifndef WB_RULES_SHIP_WORLD_H
#define WB_RULES_SHIP_WORLD_H

#include <stdint.h>

#include "level/model.h"

enum {
    WB_STEP_RATE = 240,    /* steps a second; replays count in steps, so it is part of their format */
    WB_FULL_STEER = 32767, /* the `steer` that asks for the ship's top speed */
    WB_COMBO_PER_TIER = 8, /* each tier of the combo adds one to the multiplier */
    WB_TOP_MULTIPLIER = 8,
    /* Fixed capacities, so that a world holds no allocation. */
    WB_MOST_MISSILES = 16,
    WB_MOST_DAMAGED_ENEMIES = 64,
    WB_MOST_STEP_EVENTS = 32,
};

#define WB_STEP_SECONDS (1.0 / WB_STEP_RATE)

typedef struct {
    int16_t steer; /* the wanted velocity, from -WB_FULL_STEER to WB_FULL_STEER */
    bool fire;
} wb_input;

typedef struct {
    wb_point position;
    wb_point velocity;
    bool flying; /* if not, the slot is free */
} wb_missile;

/* An enemy that missiles have hit. Its knock-back is for the picture alone: contact follows the level. */
typedef struct {
    const wb_spawn *enemy; /* NULL if the slot is free */
    int damage;            /* the hits that it has taken */
    wb_point offset;       /* from where the level puts it */
    wb_point velocity;     /* of that offset */
} wb_damaged_enemy;

typedef struct {
    int64_t score;
    int combo; /* pickups, kills and close calls since the ship was last hit */
    int best_combo;
    int collected;
    int missed;
    int hits; /* that the ship took */
    int destroyed;
    int close_calls;
} wb_scoreboard;

typedef struct {
    const wb_level *level;
    uint64_t seed;
    int64_t step;
    double x;               /* of the ship */
    double velocity;        /* of the ship */
    int64_t shielded_until; /* the step from which threats can hit the ship again */
    int64_t reloaded_at;    /* the step from which it can fire again */
    int shots_fired;
    wb_scoreboard scoreboard;
    /* Only the spawns from `first_spawn` up to but not including `next_spawn` can be in flight. */
    size_t first_spawn;
    size_t next_spawn;
    wb_missile missiles[WB_MOST_MISSILES];
    wb_damaged_enemy damaged_enemies[WB_MOST_DAMAGED_ENEMIES];
    uint8_t removed[WB_MOST_SPAWNS / 8]; /* a bit for each spawn: collected, destroyed or never fired */
} wb_world;

typedef enum {
    WB_WORLD_EVENT_COLLECT,
    WB_WORLD_EVENT_MISS,  /* a pickup has gone by */
    WB_WORLD_EVENT_CRASH, /* a threat has hit the ship */
    WB_WORLD_EVENT_CLOSE_CALL,
    WB_WORLD_EVENT_FIRE,
    WB_WORLD_EVENT_DAMAGE, /* a missile has hit an enemy, which flies on */
    WB_WORLD_EVENT_DESTROY,
    WB_WORLD_EVENT_KINDS
} wb_world_event_kind;

/* Something to show or sound. The rules never read events back. */
typedef struct {
    wb_world_event_kind kind;
    const wb_spawn *spawn; /* NULL for firing */
    wb_point position;
    int points;
} wb_world_event;

typedef struct {
    wb_world_event items[WB_MOST_STEP_EVENTS];
    size_t count;
} wb_world_events;

/* Starts at a step, with the ship on the route. */
void wb_world_start(wb_world *world, const wb_level *level, uint64_t seed, int64_t step);

static inline double wb_world_time(const wb_world *world) {
    return (double)world->step / WB_STEP_RATE;
}

static inline bool wb_world_is_removed(const wb_world *world, const wb_spawn *spawn) {
    return (world->removed[spawn->index / 8] >> (spawn->index % 8)) & 1U;
}

int wb_world_multiplier(const wb_world *world);
/* NULL if no missile has hit that enemy. */
const wb_damaged_enemy *wb_world_damaged_enemy(const wb_world *world, const wb_spawn *enemy);
/* A hash of all that decides what happens next. Replays record it, so it must never change. */
uint64_t wb_world_hash(const wb_world *world);

#endif
