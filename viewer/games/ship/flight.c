#include "viewer/games/ship/flight.h"

#include "base/numbers.h"
#include "rules/ship/scoring.h"
#include "rules/ship/steering.h"
#include "rules/ship/step.h"
#include "viewer/games/ship/player_input.h"

/* The time constant with which the camera follows the ship. Longer is smoother, and lags more. */
#define CAMERA_LAG_SECONDS 0.16

enum { STEPS_PER_EXHAUST_PUFF = 3 }; /* fewer make a denser trail, and use up the ring of bursts sooner */

void *wb_flight_open(const wb_playthrough *game) {
    (void)game;
    return WB_NEW(wb_flight, 1);
}

void wb_flight_close(void *state) {
    wb_flight *flight = state;
    WB_CLEAR(&flight->playback.inputs);
    WB_CLEAR(&flight->recording.inputs);
    WB_CLEAR(&flight->mistakes);
    free(flight);
}

void wb_flight_start(wb_playthrough *game) {
    wb_flight *flight = wb_flight_of(game);
    const wb_level *level = game->content->level;
    uint64_t seed = (uint64_t)wb_level_about(level)->seed;
    int64_t first_step = (int64_t)floor(game->time * WB_STEP_RATE);
    if (game->has_playback) {
        seed = flight->playback.seed;
        first_step = flight->playback.first_step;
    }
    wb_world_start(&flight->world, level, seed, first_step);
    wb_replay_begin(&flight->recording, &flight->world);

    flight->steps_before_lap = 0;
    flight->key_held_steps = 0;
    flight->mistakes.count = 0;
    flight->burst_count = 0;
    flight->sounded_bursts = 0;
    for (size_t i = 0; i < WB_TRAIL_STEPS; i++)
        flight->trail[i] = flight->world.x;
    game->focus.x = flight->world.x;
    game->focus.camera_x = flight->world.x;
}

static double world_clock(const wb_playthrough *game) {
    return wb_playthrough_lap_start(game) + wb_world_time(&wb_flight_of(game)->world);
}

static wb_input next_input(wb_playthrough *game, const wb_controls *controls) {
    wb_flight *flight = wb_flight_of(game);
    if (game->has_playback)
        return wb_replay_input(&flight->playback, &flight->world);
    if (game->autopilot)
        return wb_autopilot(&flight->world);
    return wb_player_input(controls, &flight->world, world_clock(game), &flight->key_held_steps);
}

static size_t trail_index(const wb_flight *flight, int64_t step) {
    return (size_t)((uint64_t)(flight->steps_before_lap + step) % WB_TRAIL_STEPS);
}

static void add_burst(wb_playthrough *game, wb_burst burst) {
    wb_flight *flight = wb_flight_of(game);
    burst.clock = world_clock(game);
    flight->bursts[flight->burst_count % WB_MOST_BURSTS] = burst;
    flight->burst_count++;
}

static void add_exhaust(wb_playthrough *game) {
    const wb_flight *flight = wb_flight_of(game);
    for (size_t i = 0; i < WB_MOST_MISSILES; i++) {
        const wb_missile *missile = &flight->world.missiles[i];
        if (missile->flying)
            add_burst(game, (wb_burst){.event.position = missile->position, .is_exhaust = true});
    }
}

static void note_mistake(wb_flight *flight, const wb_world_event *event) {
    if (event->kind == WB_WORLD_EVENT_CRASH)
        WB_PUSH(&flight->mistakes, (wb_mistake){wb_world_time(&flight->world), WB_SERIOUS_MISTAKE});
    else if (event->kind == WB_WORLD_EVENT_MISS)
        WB_PUSH(&flight->mistakes, (wb_mistake){event->spawn->time, WB_SLIGHT_MISTAKE});
}

static void step(wb_playthrough *game, const wb_controls *controls) {
    wb_flight *flight = wb_flight_of(game);
    wb_world *world = &flight->world;
    wb_input input = next_input(game, controls);
    wb_world_events events;
    if (game->laps_done == 0)
        wb_replay_record(&flight->recording, world, input);
    wb_world_step(world, input, &events);

    flight->trail[trail_index(flight, world->step)] = world->x;
    game->focus.camera_x += (world->x - game->focus.camera_x) / (CAMERA_LAG_SECONDS * WB_STEP_RATE);
    for (size_t i = 0; i < events.count; i++) {
        add_burst(game, (wb_burst){.event = events.items[i]});
        if (game->laps_done == 0)
            note_mistake(flight, &events.items[i]);
        if (events.items[i].kind == WB_WORLD_EVENT_CRASH)
            game->focus.crashed_at = world_clock(game);
    }
    if (world->step % STEPS_PER_EXHAUST_PUFF == 0)
        add_exhaust(game);
}

static void step_to(wb_playthrough *game, double time, const wb_controls *controls) {
    while (wb_world_time(&wb_flight_of(game)->world) < time)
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
    wb_flight *flight = wb_flight_of(game);
    if (game->laps_done == 0)
        flight->first_lap = flight->world;
    flight->previous_lap = flight->world;
    const wb_world *ended = &flight->previous_lap;
    game->laps_done++;
    flight->steps_before_lap += ended->step;

    wb_world *world = &flight->world;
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

void wb_flight_advance(wb_playthrough *game, double clock, const wb_controls *controls) {
    const wb_flight *flight = wb_flight_of(game);
    double duration = wb_level_about(game->content->level)->duration;
    while (wb_playthrough_loops(game) && clock - wb_playthrough_lap_start(game) >= duration) {
        step_to(game, duration, controls);
        start_next_lap(game);
    }
    game->time = clock - wb_playthrough_lap_start(game);
    step_to(game, game->time, controls);
    game->focus.x = wb_flight_ship_x(game, 0);
    game->playback_ended = game->has_playback && flight->world.step >= flight->playback.last_step;
}

bool wb_flight_read_playback(wb_playthrough *game, json_t *json, wb_error *error) {
    wb_replay *playback = &wb_flight_of(game)->playback;
    bool ok = wb_replay_from_json(json, game->content->level, playback, error);
    game->playback_start = (double)playback->first_step / WB_STEP_RATE;
    return ok;
}

/* Of a loop, it holds the first lap. */
json_t *wb_flight_replay_json(const wb_playthrough *game) {
    const wb_flight *flight = wb_flight_of(game);
    const wb_world *recorded = game->laps_done > 0 ? &flight->first_lap : &flight->world;
    return wb_replay_to_json(&flight->recording, recorded);
}

double wb_flight_ship_x(const wb_playthrough *game, double seconds_ago) {
    const wb_flight *flight = wb_flight_of(game);
    double newest = (double)flight->world.step;
    double oldest = newest - WB_TRAIL_STEPS + 1;
    double wanted = wb_clamp((game->time - seconds_ago) * WB_STEP_RATE, oldest, newest);
    double before = flight->trail[trail_index(flight, (int64_t)floor(wanted))];
    double after = flight->trail[trail_index(flight, (int64_t)ceil(wanted))];
    return wb_mix(before, after, wanted - floor(wanted));
}
