#include "viewer/play/frame.h"

#include "host/system/process.h"
#include "viewer/play/choices.h"
#include "viewer/play/control_input.h"
#include "viewer/play/feedback.h"
#include "viewer/play/gamepad_input.h"
#include "viewer/play/input.h"
#include "viewer/play/jukebox.h"
#include "viewer/play/library.h"
#include "viewer/play/looks.h"
#include "viewer/play/practice.h"
#include "viewer/play/progress.h"
#include "viewer/play/screens.h"
#include "viewer/play/sound_device.h"

static void end_track(wb_app *app) {
    if (!wb_app_is_show(app)) {
        wb_app_finish_run(app);
        wb_app_start_countdown(app);
    } else if (app->jukebox.then == WB_THEN_STAY && !wb_app_play_next(app)) {
        wb_app_play_from(app, wb_app_start_time(app));
    }
}

/* Reads the clock, and brings the game up to it. */
static void advance(wb_app *app) {
    wb_playthrough *game = &app->game;
    const wb_overlay *overlay = &app->overlay;
    int64_t laps_before = game->laps_done;
    game->autopilot = wb_app_needs_autopilot(app);
    wb_playthrough_advance(game, wb_mixer_time(app->mixer, overlay->latency), &app->controls);
    wb_app_play_events(app);
    if (wb_app_is_previewing(app)) {
        if (wb_app_has_track_ended(app))
            wb_app_restart_preview(app);
        return;
    }

    bool lap_ended = game->laps_done > laps_before;
    if (lap_ended && !wb_is_looping(overlay))
        wb_app_notice(app, "Lap %lld", (long long)game->laps_done + 1);
    app->has_unsaved_replay = game->kind->replay_json && !wb_app_is_show(app) && !wb_app_is_practising(app);
    if (wb_is_looping(overlay) && (lap_ended || game->time >= overlay->loop.high)) {
        if (wb_app_is_practising(app))
            wb_app_report_round(app);
        wb_app_seek(app, overlay->loop.low);
    } else if (wb_app_has_track_ended(app) || game->playback_ended) {
        end_track(app);
    }
}

/* It is shown for as long as it holds, when there is no other notice. */
static const char *lasting_notice(const wb_app *app) {
    if (app->jukebox.then != WB_THEN_STAY && !wb_app_is_show(app) && wb_reloader_is_busy(app->reloader))
        return "Listening…";
    if (app->has_lost_sound && app->overlay.screen != WB_SCREEN_PLAY)
        return "The sound device has gone. Plug it in again, or play on in silence.";
    return NULL;
}

static void update_overlay(wb_app *app) {
    wb_overlay *overlay = &app->overlay;
    const char *notice = wb_notice_text(&app->notice);
    overlay->notice = notice ? notice : lasting_notice(app);
    overlay->problem =
        app->has_reload_error ? app->reload_error.message : wb_look_watcher_problem(app->look_watcher);
    overlay->start = wb_app_start_time(app);
    overlay->fps = app->showing_fps ? 1 / app->frame_seconds : 0;
    wb_name_controls(overlay, &app->menus.settings.bindings, app->content->level);
    overlay->is_practising = wb_app_is_practising(app);
    app->menus.is_in_library = app->base_screen == WB_SCREEN_LIBRARY;
    wb_app_refresh_offers(app);
}

static void draw_to_window(wb_app *app) {
    wb_renderer_draw(app->renderer, &app->game, app->options.draw, &app->overlay, &app->menus, 0);
}

static void draw_inspected(wb_app *app) {
    wb_renderer_observe(app->renderer, wb_inspector_begin_frame(app->inspector));
    draw_to_window(app);
    wb_inspected_frame frame = {
        .music = app->content->source,
        .clock = wb_playthrough_clock(&app->game),
        .level = app->content->level,
        .has_game = !wb_app_is_show(app) && app->overlay.screen != WB_SCREEN_LIBRARY,
        .problem = app->overlay.problem,
    };
    wb_inspector_end_frame(app->inspector, &frame);
}

static bool is_pointer_in_the_way(const wb_app *app) {
    bool is_showing = wb_app_is_show(app) && app->overlay.screen == WB_SCREEN_PLAY;
    return (is_showing || wb_is_playing_lanes(app)) && !app->overlay.showing_timeline;
}

void wb_app_warm_up(wb_app *app) {
    wb_playthrough_start(&app->game, 0);
    draw_to_window(app);
    glFinish();
}

void wb_app_run_frame(wb_app *app) {
    double began = wb_now();
    SDL_Event event;
    while (SDL_PollEvent(&event))
        wb_handle_event(app, &event);
    wb_repeat_gamepad(app);
    wb_read_controls(app);
    if (wb_app_is_running(app))
        advance(app);
    app->controls.change_count = 0;

    wb_gl_window_size(&app->window, &app->options.draw.width, &app->options.draw.height);
    wb_app_watch_sound_device(app);
    wb_app_update_library(app);
    wb_app_run_jukebox(app);
    wb_app_poll_look(app);
    wb_app_advance_ghost(app);
    if (app->options.draw.view == WB_VIEW_SPECTRUM)
        wb_song_meters_start(app->content->song->meters);

    update_overlay(app);
    SDL_ShowCursor(is_pointer_in_the_way(app) ? SDL_DISABLE : SDL_ENABLE);
    draw_inspected(app);
    SDL_GL_SwapWindow(app->window.handle);
    wb_end_frame(began, &app->frame_seconds);
}
