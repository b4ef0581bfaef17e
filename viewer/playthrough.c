#include "viewer/playthrough.h"

#include <assert.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "rules/ship/scoring.h"
#include "rules/ship/steering.h"
#include "rules/ship/step.h"

/* A steering key asks for this share of the top speed at once, so that a tap nudges the ship, and builds to
 * all of it when held for this long. */
#define KEY_TAP_SHARE 0.3
#define KEY_FULL_SPEED_SECONDS 0.16

/* A stick rests a little off centre, so this share of its travel does nothing. */
#define STICK_DEAD_ZONE 0.12
/* The rest is a blend of a line and a parabola, for fine control near the centre. They add up to 1. */
#define STICK_LINEAR_SHARE 0.35
#define STICK_SQUARED_SHARE 0.65

/* The time constant with which the camera follows the ship. Longer is smoother, and lags more. */
#define CAMERA_LAG_SECONDS 0.16

enum { STEPS_PER_EXHAUST_PUFF = 3 }; /* fewer make a denser trail, and use up the ring of bursts sooner */

void wb_playthrough_start(wb_playthrough *game, const wb_content *content, double time) {
    uint64_t seed = (uint64_t)wb_level_about(content->level)->seed;
    int64_t first_step = (int64_t)floor(time * WB_STEP_RATE);
    if (game->playback) {
        seed = game->playback->seed;
        first_step = game->playback->first_step;
    }
    wb_world_start(&game->world, content->level, seed, first_step);
    wb_replay_begin(&game->recording, &game->world);

    game->content = content;
    game->time = time;
    game->laps_done = 0;
    game->steps_before_lap = 0;
    game->used_autopilot = game->autopilot;
    game->burst_count = 0;
    game->crashed_at = -INFINITY;
    game->camera_x = game->world.x;
    for (size_t i = 0; i < WB_TRAIL_STEPS; i++)
        game->trail[i] = game->world.x;
}

void wb_playthrough_free(wb_playthrough *game) {
    WB_CLEAR(&game->recording.inputs);
}

/* This and the next give a share of the ship's top speed, from -1 to 1. */
static double key_steering(int direction, int held_steps) {
    double held_share = fmin(abs(held_steps) / (KEY_FULL_SPEED_SECONDS * WB_STEP_RATE), 1);
    return direction * wb_mix(KEY_TAP_SHARE, 1, wb_smoothstep(held_share));
}

static double stick_steering(double stick) {
    double push = fmax(fabs(stick) - STICK_DEAD_ZONE, 0) / (1 - STICK_DEAD_ZONE);
    return copysign(push * (STICK_LINEAR_SHARE + STICK_SQUARED_SHARE * push), stick);
}

/* The keys come before the stick, and the stick before the mouse. */
static wb_input player_input(wb_playthrough *game, const wb_controls *controls) {
    assert(controls);
    int direction = controls->key_direction;
    bool is_still_held = direction * game->key_held_steps > 0;
    if (!is_still_held)
        game->key_held_steps = 0;
    game->key_held_steps += direction;

    double steering;
    if (direction != 0)
        steering = key_steering(direction, game->key_held_steps);
    else
        steering = stick_steering(controls->stick);

    wb_input input = {.steer = (int16_t)(steering * WB_FULL_STEER)};
    if (steering == 0 && !isnan(controls->pointer_x))
        input = wb_steer_to(&game->world, controls->pointer_x);
    input.fire = controls->fire;
    return input;
}

static wb_input next_input(wb_playthrough *game, const wb_controls *controls) {
    if (game->playback)
        return wb_replay_input(game->playback, &game->world);
    if (game->autopilot)
        return wb_autopilot(&game->world);
    return player_input(game, controls);
}

static size_t trail_index(const wb_playthrough *game, int64_t step) {
    return (size_t)((uint64_t)(game->steps_before_lap + step) % WB_TRAIL_STEPS);
}

static double world_clock(const wb_playthrough *game) {
    return wb_playthrough_lap_start(game) + wb_world_time(&game->world);
}

static void add_burst(wb_playthrough *game, wb_burst burst) {
    burst.clock = world_clock(game);
    game->bursts[game->burst_count % WB_MOST_BURSTS] = burst;
    game->burst_count++;
}

static void add_exhaust(wb_playthrough *game) {
    for (size_t i = 0; i < WB_MOST_MISSILES; i++) {
        const wb_missile *missile = &game->world.missiles[i];
        if (missile->flying)
            add_burst(game, (wb_burst){.event.position = missile->position, .is_exhaust = true});
    }
}

static void step(wb_playthrough *game, const wb_controls *controls) {
    wb_world *world = &game->world;
    wb_input input = next_input(game, controls);
    wb_world_events events;
    if (game->laps_done == 0)
        wb_replay_record(&game->recording, world, input);
    wb_world_step(world, input, &events);

    if (game->autopilot)
        game->used_autopilot = true;
    game->trail[trail_index(game, world->step)] = world->x;
    game->camera_x += (world->x - game->camera_x) / (CAMERA_LAG_SECONDS * WB_STEP_RATE);
    for (size_t i = 0; i < events.count; i++) {
        add_burst(game, (wb_burst){.event = events.items[i]});
        if (events.items[i].kind == WB_WORLD_EVENT_CRASH)
            game->crashed_at = world_clock(game);
    }
    if (world->step % STEPS_PER_EXHAUST_PUFF == 0)
        add_exhaust(game);
}

static void step_to(wb_playthrough *game, double time, const wb_controls *controls) {
    while (wb_world_time(&game->world) < time)
        step(game, controls);
}

/* The rules count a miss when a pickup leaves, and these would leave after the seam. */
static int count_passed_pickups(const wb_world *world) {
    int count = 0;
    for (size_t i = world->first_spawn; i < world->next_spawn; i++) {
        const wb_spawn *spawn = wb_level_spawn(world->level, i);
        bool is_counted = spawn->leave < wb_world_time(world) + WB_STEP_SECONDS;
        if (spawn->prototype->role == WB_ROLE_PICKUP && wb_world_is_flying(world, spawn) && !is_counted)
            count++;
    }
    return count;
}

/* Every spawn is back, and the ship, its missiles and the score carry on. */
static void start_next_lap(wb_playthrough *game) {
    if (game->laps_done == 0)
        game->first_lap = game->world;
    game->previous_lap = game->world;
    const wb_world *ended = &game->previous_lap;
    game->laps_done++;
    game->steps_before_lap += ended->step;

    wb_world *world = &game->world;
    wb_world_start(world, ended->level, ended->seed, 0);
    world->x = ended->x;
    world->velocity = ended->velocity;
    world->shielded_until = ended->shielded_until - ended->step;
    world->reloaded_at = ended->reloaded_at - ended->step;
    world->shots_fired = ended->shots_fired;
    world->scoreboard = ended->scoreboard;
    world->scoreboard.missed += count_passed_pickups(ended);
    for (size_t i = 0; i < WB_MOST_MISSILES; i++)
        world->missiles[i] = ended->missiles[i];
}

void wb_playthrough_advance(wb_playthrough *game, double clock, const wb_controls *controls) {
    assert(game->content);
    double duration = wb_level_about(game->content->level)->duration;
    while (wb_playthrough_loops(game) && clock - wb_playthrough_lap_start(game) >= duration) {
        step_to(game, duration, controls);
        start_next_lap(game);
    }
    game->time = clock - wb_playthrough_lap_start(game);
    step_to(game, game->time, controls);
}

bool wb_playthrough_save_replay(const wb_playthrough *game, const char *path, wb_error *error) {
    const wb_world *recorded = game->laps_done > 0 ? &game->first_lap : &game->world;
    json_t *json = wb_replay_to_json(&game->recording, recorded);
    wb_buffer text = {0};
    wb_json_write(json, &text);
    bool ok = wb_write_file(path, text.items, text.count, error);
    WB_CLEAR(&text);
    json_decref(json);
    return ok;
}

double wb_playthrough_ship_x(const wb_playthrough *game, double seconds_ago) {
    double newest = (double)game->world.step;
    double oldest = newest - WB_TRAIL_STEPS + 1;
    double wanted = wb_clamp((game->time - seconds_ago) * WB_STEP_RATE, oldest, newest);
    double before = game->trail[trail_index(game, (int64_t)floor(wanted))];
    double after = game->trail[trail_index(game, (int64_t)ceil(wanted))];
    return wb_mix(before, after, wanted - floor(wanted));
}
