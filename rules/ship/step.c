/* A step moves the ship, admits the spawns that have appeared, tests each against the ship, and then flies
 * the missiles. Recorded replays depend on that order, and on every constant here. */
#include "rules/ship/step.h"

#include <assert.h>

#include "base/numbers.h"
#include "rules/ship/missiles.h"
#include "rules/ship/scoring.h"

/* A threat that crosses the ship's line with less than this between the hulls is a close call. */
#define CLOSE_CALL_GAP 0.05
/* For a close call that leaves no gap. A wider gap earns less, in proportion. */
#define CLOSE_CALL_POINTS 80.0

/* After a hit the ship is safe for 0.75 s, so that one mistake does not cost several hits. */
enum { SHIELD_STEPS = WB_STEP_RATE * 3 / 4 };

/* How a spawn stands to the ship in this step. */
typedef struct {
    wb_point position; /* of the spawn */
    double side_gap;   /* between the hulls, along x alone */
    bool crossing;     /* it crosses the ship's line in this step */
    bool touching;
} spawn_contact;

static void move_ship(wb_world *world, wb_input input) {
    const wb_ship *ship = &world->level->info.ship;
    double wanted_velocity = ship->max_speed * WB_MAX(input.steer, -WB_FULL_STEER) / WB_FULL_STEER;
    double most_change = ship->acceleration * WB_STEP_SECONDS;
    world->velocity += wb_clamp(wanted_velocity - world->velocity, -most_change, most_change);

    double unbounded_x = world->x + world->velocity * WB_STEP_SECONDS;
    world->x = wb_clamp(unbounded_x, 0, 1);
    bool hit_wall = world->x != unbounded_x;
    if (hit_wall)
        world->velocity = 0;
}

/* Moves the range of spawns that can be in flight up to the present. */
static void admit_spawns(wb_world *world) {
    const wb_level *level = world->level;
    double time = wb_world_time(world);
    while (world->next_spawn < level->spawn_count && level->spawns[world->next_spawn].appear <= time) {
        const wb_spawn *spawn = &level->spawns[world->next_spawn];
        bool shooter_is_gone = spawn->parent && wb_world_is_removed(world, spawn->parent);
        if (shooter_is_gone)
            wb_world_remove(world, spawn);
        world->next_spawn++;
    }
    while (world->first_spawn < world->next_spawn &&
           !wb_world_is_flying(world, &level->spawns[world->first_spawn]))
        world->first_spawn++;
}

/* In the step that holds a spawn's crossing, contact is judged at the crossing itself. So a fast spawn
 * cannot jump over the ship between two steps. */
static spawn_contact measure_contact(const wb_world *world, const wb_spawn *spawn) {
    double time = wb_world_time(world);
    bool crossing = spawn->crosses && spawn->time > time - WB_STEP_SECONDS && spawn->time <= time;
    wb_point position = wb_spawn_position(spawn, crossing ? spawn->time : time);
    double ship_x = world->x;
    if (crossing)
        ship_x -= world->velocity * (time - spawn->time);

    double across = position.x - ship_x;
    double radii = world->level->info.ship.radius + spawn->prototype->radius;
    return (spawn_contact){
        .position = position,
        .side_gap = fabs(across) - radii,
        .crossing = crossing,
        .touching = across * across + position.y * position.y < radii * radii,
    };
}

static void meet_pickup(wb_world *world, const wb_spawn *pickup, wb_world_events *events) {
    double time = wb_world_time(world);
    spawn_contact contact = measure_contact(world, pickup);
    wb_world_event event = {.spawn = pickup, .position = contact.position};
    /* A pickup is not taken early, so that collecting it sounds on the music. */
    bool is_due = time >= pickup->time || !pickup->crosses;
    bool is_leaving = pickup->leave < time + WB_STEP_SECONDS;

    if (contact.touching && is_due) {
        wb_world_remove(world, pickup);
        world->scoreboard.collected++;
        event.kind = WB_WORLD_EVENT_COLLECT;
        event.points = pickup->prototype->score;
        wb_world_award(world, event, events);
    } else if (is_leaving) {
        world->scoreboard.missed++;
        event.kind = WB_WORLD_EVENT_MISS;
        wb_world_events_add(events, event);
    }
}

static void meet_threat(wb_world *world, const wb_spawn *threat, wb_world_events *events) {
    if (world->step < world->shielded_until)
        return;
    spawn_contact contact = measure_contact(world, threat);
    wb_world_event event = {.spawn = threat, .position = contact.position};

    if (contact.touching) {
        wb_world_remove(world, threat);
        world->scoreboard.hits++;
        world->scoreboard.combo = 0;
        world->shielded_until = world->step + SHIELD_STEPS;
        event.kind = WB_WORLD_EVENT_CRASH;
        wb_world_events_add(events, event);
    } else if (contact.crossing && contact.side_gap < CLOSE_CALL_GAP) {
        double closeness = 1 - contact.side_gap / CLOSE_CALL_GAP;
        world->scoreboard.close_calls++;
        event.kind = WB_WORLD_EVENT_CLOSE_CALL;
        event.points = WB_POINTS_STEP * (int)ceil(CLOSE_CALL_POINTS / WB_POINTS_STEP * closeness);
        wb_world_award(world, event, events);
    }
}

static void meet_spawns(wb_world *world, wb_world_events *events) {
    for (size_t i = world->first_spawn; i < world->next_spawn; i++) {
        const wb_spawn *spawn = &world->level->spawns[i];
        wb_role role = spawn->prototype->role;
        if (role == WB_ROLE_DECOR || !wb_world_is_flying(world, spawn))
            continue;
        if (role == WB_ROLE_PICKUP)
            meet_pickup(world, spawn, events);
        else
            meet_threat(world, spawn, events);
    }
}

void wb_world_step(wb_world *world, wb_input input, wb_world_events *events) {
    assert(world->first_spawn <= world->next_spawn && world->next_spawn <= world->level->spawn_count);
    events->count = 0;
    world->step++;
    move_ship(world, input);
    admit_spawns(world);
    meet_spawns(world, events);
    wb_step_missiles(world, input.fire, events);
    wb_step_knock_back(world);
}
