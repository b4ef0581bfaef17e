#include "viewer/playthrough.h"

#include <assert.h>

#include "viewer/content/laps.h"

void wb_playthrough_open(wb_playthrough *game, const wb_viewer_game *kind, const wb_content *content) {
    assert(wb_level_is_for(content->level, kind->name));
    wb_playthrough_close(game);
    game->content = content;
    game->kind = kind;
    game->state = kind->open(game);
}

void wb_playthrough_close(wb_playthrough *game) {
    if (game->state)
        game->kind->close(game->state);
    *game = (wb_playthrough){0};
}

void wb_playthrough_start(wb_playthrough *game, double time) {
    assert(game->state);
    game->started_at = time;
    game->time = time;
    game->laps_done = 0;
    game->reached = time;
    game->focus = (wb_focus){.x = 0.5, .camera_x = 0.5, .crashed_at = -INFINITY};
    game->used_autopilot = game->autopilot;
    game->lost_its_start = false;
    game->playback_ended = false;
    if (game->kind->start)
        game->kind->start(game);
}

void wb_playthrough_advance(wb_playthrough *game, double clock, const wb_controls *controls) {
    game->kind->advance(game, clock, controls);
    game->reached = fmax(game->reached, wb_playthrough_clock(game));
    if (game->autopilot)
        game->used_autopilot = true;
}

void wb_playthrough_set_clock(wb_playthrough *game, double clock) {
    game->laps_done = (int64_t)fmax(wb_lap_number(game->content->level, clock), 0);
    game->time = clock - wb_playthrough_lap_start(game);
}

void wb_playthrough_lead_in(wb_playthrough *game) {
    if (game->kind->lead_in_seconds > 0 && wb_playthrough_is_live(game))
        wb_playthrough_set_clock(game, game->reached - game->kind->lead_in_seconds);
}

double wb_playthrough_place(const wb_playthrough *game) {
    if (!wb_playthrough_is_leading_in(game))
        return game->time;
    return wb_time_in_lap(game->content->level, game->reached);
}

bool wb_playthrough_check_replays(const wb_playthrough *game, wb_error *error) {
    if (game->kind->replay_json)
        return true;
    return wb_fail(error, "the level is for the %s game, which has no player and no replays",
                   game->kind->name);
}

bool wb_playthrough_load_playback(wb_playthrough *game, const char *path, wb_error *error) {
    if (!wb_playthrough_check_replays(game, error))
        return false;
    json_t *json = wb_read_json_file(path, error);
    if (!json)
        return false;
    game->has_playback = game->kind->read_playback(game, json, error);
    json_decref(json);
    if (!game->has_playback)
        return wb_fail_within(error, "%s", path);
    return true;
}

bool wb_playthrough_adopt_playback(wb_playthrough *game, json_t *replay, wb_error *error) {
    if (!wb_playthrough_check_replays(game, error))
        return false;
    /* A replay's name for its level covers the hash of the audio file, which new tags change. */
    wb_playthrough_start(game, 0);
    json_t *own = game->kind->replay_json(game);
    json_object_set(replay, "level", json_object_get(own, "level"));
    json_decref(own);
    game->has_playback = game->kind->read_playback(game, replay, error);
    return game->has_playback;
}

bool wb_playthrough_carry_on(wb_playthrough *game, const wb_playthrough *earlier) {
    if (!earlier->kind->replay_json || earlier->has_playback || earlier->laps_done > 0)
        return false;
    wb_error ignored;
    json_t *replay = earlier->kind->replay_json(earlier);
    bool is_adopted = wb_playthrough_adopt_playback(game, replay, &ignored);
    json_decref(replay);
    if (!is_adopted)
        return false;
    wb_playthrough_start(game, earlier->started_at);
    wb_playthrough_advance(game, earlier->reached, NULL);
    wb_playthrough_set_clock(game, wb_playthrough_clock(earlier));
    game->has_playback = false;
    game->playback_ended = false;
    game->autopilot = earlier->autopilot;
    game->used_autopilot = earlier->used_autopilot;
    game->lost_its_start = earlier->lost_its_start;
    return true;
}

bool wb_playthrough_save_replay(const wb_playthrough *game, const char *path, wb_error *error) {
    if (!wb_playthrough_check_replays(game, error))
        return false;
    json_t *json = game->kind->replay_json(game);
    bool ok = wb_write_json_file(path, json, error);
    json_decref(json);
    return ok;
}
