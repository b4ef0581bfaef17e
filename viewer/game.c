#include "viewer/game.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "rules/ship/steering.h"

/* A tap on a key nudges the ship, and holding it builds to full speed. */
#define TAP_SHARE 0.3
#define FULL_SPEED_SECONDS 0.16
#define STICK_DEAD_ZONE 0.12
#define CAMERA_SECONDS 0.16

enum { EXHAUST_STEPS = 3 };

const char *const wb_view_names[] = {"tunnel", "field", "spectrum", NULL};
const char *const wb_screen_names[] = {"play", "title", "pause", "results", "help", "calibrate", NULL};

void wb_game_start(wb_game *game, const wb_stage *stage, double time) {
    const wb_replay *playback = game->playback;
    wb_world_start(&game->world, stage->level,
                   playback ? playback->seed : (uint64_t)wb_level_about(stage->level)->seed,
                   playback ? playback->first_step : (int64_t)floor(time * WB_STEP_RATE));
    wb_replay_begin(&game->recording, &game->world);
    game->stage = stage, game->time = time, game->assisted = game->autopilot;
    game->burst_count = 0, game->crashed_at = -INFINITY, game->followed = game->world.x;
    for (int i = 0; i < WB_TRAIL_STEPS; i++)
        game->trail[i] = game->world.x;
}

static wb_input human_input(wb_game *game, const wb_controls *controls) {
    game->held_steps = controls->keys * game->held_steps < 0 || !controls->keys
                           ? controls->keys
                           : game->held_steps + controls->keys;
    double push = fmax(fabs(controls->axis) - STICK_DEAD_ZONE, 0) / (1 - STICK_DEAD_ZONE),
           share = copysign(push * (0.35 + 0.65 * push), controls->axis);
    if (controls->keys)
        share = controls->keys *
                wb_mix(TAP_SHARE, 1,
                       wb_smoothstep(fmin(abs(game->held_steps) / (FULL_SPEED_SECONDS * WB_STEP_RATE), 1)));
    wb_input input = share == 0 && !isnan(controls->pointer)
                         ? wb_steer_to(&game->world, controls->pointer)
                         : (wb_input){(int16_t)(share * WB_FULL_STEER), false};
    input.fire = controls->fire;
    return input;
}

static size_t trail_index(int64_t step) {
    return (size_t)((uint64_t)step % WB_TRAIL_STEPS);
}

static void step(wb_game *game, const wb_controls *controls) {
    wb_world *world = &game->world;
    wb_input input = game->playback    ? wb_replay_input(game->playback, world)
                     : game->autopilot ? wb_autopilot(world)
                                       : human_input(game, controls);
    wb_world_events events;
    wb_replay_record(&game->recording, world, input);
    wb_world_step(world, input, &events);
    game->assisted |= game->autopilot;
    game->trail[trail_index(world->step)] = world->x;
    game->followed += (world->x - game->followed) / (CAMERA_SECONDS * WB_STEP_RATE);
    for (size_t i = 0; i < events.count; i++) {
        game->bursts[game->burst_count++ % WB_MOST_BURSTS] =
            (wb_burst){events.items[i], wb_world_time(world), false};
        game->crashed_at =
            events.items[i].kind == WB_WORLD_EVENT_CRASH ? wb_world_time(world) : game->crashed_at;
    }
    for (size_t i = 0; i < WB_MOST_MISSILES && world->step % EXHAUST_STEPS == 0; i++)
        if (world->missiles[i].flying)
            game->bursts[game->burst_count++ % WB_MOST_BURSTS] =
                (wb_burst){{.position = world->missiles[i].position}, wb_world_time(world), true};
}

void wb_game_advance(wb_game *game, double time, const wb_controls *controls) {
    game->time = time;
    while (wb_world_time(&game->world) < time)
        step(game, controls);
}

bool wb_game_save_replay(const wb_game *game, const char *path, wb_error *error) {
    json_t *json = wb_replay_to_json(&game->recording, &game->world);
    wb_buffer text = {0};
    wb_json_write(json, &text);
    bool ok = wb_write_file(path, text.items, text.count, error);
    free(text.items);
    json_decref(json);
    return ok;
}

double wb_game_ship(const wb_game *game, double seconds_ago) {
    double newest = (double)game->world.step,
           at = wb_clamp((game->time - seconds_ago) * WB_STEP_RATE, newest - WB_TRAIL_STEPS + 1, newest);
    return wb_mix(game->trail[trail_index((int64_t)floor(at))], game->trail[trail_index((int64_t)ceil(at))],
                  at - floor(at));
}
