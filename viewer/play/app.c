#include "viewer/play/app.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/numbers.h"
#include "viewer/games/list.h"
#include "viewer/play/feedback.h"

#define RUN_OUT_SECONDS \
    1.0 /* the game goes on this long past the track's end, so that effects can finish \
         */

void wb_app_notice(wb_app *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wb_post_notice(&app->notice, app->verbose, format, arguments);
    va_end(arguments);
}

static bool is_show(const wb_app *app) {
    return app->options.draw.view == WB_VIEW_SHOW;
}

static bool needs_autopilot(const wb_app *app) {
    return app->autopilot || app->overlay.screen == WB_SCREEN_TITLE ||
           !wb_is_playable_view(app->options.draw.view);
}

static void restart_game(wb_app *app, double time) {
    app->game.autopilot = needs_autopilot(app);
    wb_playthrough_start(&app->game, time);
    /* A playback starts at its own first step, and catches up in silence. */
    wb_playthrough_advance(&app->game, time, &app->controls);
    wb_app_skip_events(app);
}

bool wb_app_save_replay(wb_app *app, wb_error *error) {
    bool is_wanted = app->options.record_path && app->has_unsaved_replay;
    app->has_unsaved_replay = false;
    if (!is_wanted)
        return true;
    return wb_playthrough_save_replay(&app->game, app->options.record_path, error);
}

/* Coming back from the help or the calibration never drops the player into a running game. */
static void remember_return_screen(wb_app *app) {
    wb_screen screen = app->overlay.screen;
    if (screen == WB_SCREEN_PLAY)
        app->return_screen = WB_SCREEN_PAUSE;
    else if (screen != WB_SCREEN_HELP && screen != WB_SCREEN_CALIBRATE)
        app->return_screen = screen;
}

static bool runs_game(wb_screen screen) {
    return screen == WB_SCREEN_PLAY || screen == WB_SCREEN_TITLE;
}

static bool is_between_games(wb_screen screen) {
    return screen == WB_SCREEN_RESULTS || screen == WB_SCREEN_TITLE;
}

static void save_replay_or_warn(wb_app *app) {
    wb_error error;
    if (!wb_app_save_replay(app, &error))
        fprintf(stderr, "warpbeat: warning: %s\n", error.message);
}

void wb_app_show(wb_app *app, wb_screen screen) {
    if (is_between_games(screen))
        save_replay_or_warn(app);
    if (is_between_games(screen) && is_show(app)) {
        screen = WB_SCREEN_PLAY;
        restart_game(app, wb_clamp(wb_app_start_time(app), 0, wb_level_about(app->content->level)->duration));
    }

    remember_return_screen(app);
    app->overlay.screen = screen;
    app->overlay.tap_count = 0;
    if (screen == WB_SCREEN_TITLE)
        restart_game(app, app->content->preview_time);
    if (screen == WB_SCREEN_PLAY) {
        app->game.autopilot = needs_autopilot(app);
        wb_playthrough_lead_in(&app->game);
    }

    wb_app_update_mixer(app);
    if (screen == WB_SCREEN_CALIBRATE)
        wb_mixer_seek(app->mixer, 0, true);
    else
        wb_mixer_seek(app->mixer, wb_playthrough_clock(&app->game), runs_game(screen));

    if (app->verbose) {
        char *state = app->game.kind->describe(&app->game);
        fprintf(stderr, "%s at %.3f, %s\n", wb_screen_names[screen], wb_playthrough_place(&app->game), state);
        free(state);
    }
}

void wb_app_seek(wb_app *app, double time) {
    if (app->overlay.screen != WB_SCREEN_PAUSE)
        app->overlay.screen = WB_SCREEN_PLAY;
    double duration = wb_level_about(app->content->level)->duration;
    restart_game(app, wb_clamp(time, 0, duration));
    wb_app_show(app, app->overlay.screen);
}

void wb_app_set_view(wb_app *app, wb_view view) {
    app->options.draw.view = view;
    wb_app_notice(app, "View: %s", wb_view_names[view]);
    if (!is_show(app))
        return;
    save_replay_or_warn(app); /* the show adds nothing to it */
    if (is_between_games(app->overlay.screen))
        wb_app_show(app, app->overlay.screen);
}

double wb_app_start_time(const wb_app *app) {
    return wb_seconds_in(app->content, app->options.from, 0);
}

void wb_app_replace_content(wb_app *app, wb_content *content) {
    wb_content *old = app->content;
    assert(content != old);
    bool is_same_track = strcmp(old->song->source, content->song->source) == 0;
    double time = wb_playthrough_place(&app->game);
    bool is_clock_elsewhere = app->game.laps_done > 0 || wb_playthrough_is_leading_in(&app->game);
    app->content = content;
    app->has_unsaved_replay = false;
    wb_renderer_invalidate(app->renderer);
    /* The new game is in its first lap and has no lead-in, so the clock must go to that. */
    if (is_clock_elsewhere && runs_game(app->overlay.screen))
        wb_mixer_seek(app->mixer, time, true);
    wb_playthrough_open(&app->game, wb_viewer_game_of(content->level), content);
    restart_game(app, time);
    /* The audio thread must let go of the old samples before they are freed. */
    wb_app_update_mixer(app);
    wb_content_free(old, content->song);

    if (!is_same_track) {
        app->overlay.loop = (wb_interval){0};
        wb_app_show(app, WB_SCREEN_TITLE);
    }
    const wb_level_info *info = wb_level_about(content->level);
    bool has_only_cues = info->spawn_count == 0 && info->cue_count > 0;
    wb_app_notice(app, "%s: %s, %zu %s", is_same_track ? "Reloaded" : "Loaded", info->difficulty,
                  has_only_cues ? info->cue_count : info->spawn_count, has_only_cues ? "cues" : "spawns");
}

void wb_app_advance(wb_app *app) {
    wb_playthrough *game = &app->game;
    const wb_overlay *overlay = &app->overlay;
    if (!runs_game(overlay->screen))
        return;
    int64_t laps_before = game->laps_done;
    double clock = wb_mixer_time(app->mixer, overlay->latency);
    game->autopilot = needs_autopilot(app);
    wb_playthrough_advance(game, clock, &app->controls);
    wb_app_play_events(app);

    bool lap_ended = game->laps_done > laps_before;
    if (lap_ended && overlay->screen == WB_SCREEN_PLAY && !wb_is_looping(overlay))
        wb_app_notice(app, "Lap %lld", (long long)game->laps_done + 1);

    bool track_ended = game->time > wb_level_about(app->content->level)->duration + RUN_OUT_SECONDS;
    if (overlay->screen == WB_SCREEN_TITLE) {
        if (track_ended)
            wb_app_show(app, WB_SCREEN_TITLE);
        return;
    }

    app->has_unsaved_replay = game->kind->replay_json != NULL && !is_show(app);
    bool loop_ended = wb_is_looping(overlay) && (lap_ended || game->time >= overlay->loop.high);
    if (loop_ended)
        wb_app_seek(app, overlay->loop.low);
    else if (track_ended || game->playback_ended)
        wb_app_show(app, WB_SCREEN_RESULTS);
}
