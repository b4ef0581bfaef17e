#include "viewer/play/play.h"

#include <stdio.h>

#include "base/numbers.h"
#include "host/system/process.h"
#include "viewer/play/input.h"
#include "viewer/play/lane_input.h"
#include "viewer/play/looks.h"
#include "viewer/play/preferences.h"

static void poll_reloader(wb_app *app) {
    wb_content *fresh;
    wb_error error;
    wb_reload_state state = wb_reloader_poll(app->reloader, app->content, &fresh, &error);
    if (state == WB_RELOAD_DONE) {
        app->has_reload_error = false;
        wb_release_lanes(app);
        wb_app_follow_content_look(app, fresh);
        wb_app_replace_content(app, fresh);
    } else if (state == WB_RELOAD_FAILED) {
        app->reload_error = error;
        app->has_reload_error = true;
        fprintf(stderr, "warpbeat: %s\n", error.message);
    }
}

static void reload_changed_files(wb_app *app) {
    poll_reloader(app);
    wb_app_poll_look(app);
    const char *look_problem = wb_look_watcher_problem(app->look_watcher);
    app->overlay.problem = app->has_reload_error ? app->reload_error.message : look_problem;
}

static void draw_to_window(wb_app *app) {
    wb_renderer_draw(app->renderer, &app->game, app->options.draw, &app->overlay, 0);
}

static void draw_inspected(wb_app *app) {
    wb_renderer_observe(app->renderer, wb_inspector_begin_frame(app->inspector));
    draw_to_window(app);
    wb_inspected_frame frame = {
        .music = app->content->source,
        .clock = wb_playthrough_clock(&app->game),
        .level = app->content->level,
        .has_game = app->options.draw.view != WB_VIEW_SHOW,
        .problem = app->overlay.problem,
    };
    wb_inspector_end_frame(app->inspector, &frame);
}

static bool is_pointer_in_the_way(const wb_app *app) {
    bool is_showing = app->options.draw.view == WB_VIEW_SHOW && app->overlay.screen == WB_SCREEN_PLAY;
    return (is_showing || wb_is_playing_lanes(app)) && !app->overlay.showing_timeline;
}

static void run_frame(wb_app *app) {
    double began = wb_now();
    SDL_Event event;
    while (SDL_PollEvent(&event))
        wb_handle_event(app, &event);
    reload_changed_files(app);
    if (app->options.draw.view == WB_VIEW_SPECTRUM)
        wb_song_meters_start(app->content->song->meters);
    wb_read_controls(app);
    wb_app_advance(app);

    app->overlay.notice = wb_notice_text(&app->notice);
    app->overlay.start = wb_app_start_time(app);
    app->overlay.fps = app->showing_fps ? 1 / app->frame_seconds : 0;
    wb_name_lane_keys(app);
    SDL_ShowCursor(is_pointer_in_the_way(app) ? SDL_DISABLE : SDL_ENABLE);
    wb_gl_window_size(&app->window, &app->options.draw.width, &app->options.draw.height);
    draw_inspected(app);
    SDL_GL_SwapWindow(app->window.handle);
    wb_end_frame(began, &app->frame_seconds);
}

/* A first frame makes the driver compile its shaders, which must not cost the game its opening. */
static void warm_up_graphics(wb_app *app) {
    wb_playthrough_start(&app->game, 0);
    draw_to_window(app);
    glFinish();
}

/* The title is skipped if the command line has already said what to show. */
static void show_first_screen(wb_app *app) {
    const wb_viewer_options *options = &app->options;
    double start = wb_app_start_time(app);
    if (app->game.has_playback)
        wb_app_seek(app, fmax(app->game.playback_start, start));
    else if (app->autopilot || options->from.unit || !wb_is_playable_view(options->draw.view))
        wb_app_seek(app, start);
    else
        wb_app_show(app, WB_SCREEN_TITLE);
}

static void run_until_quit(wb_app *app) {
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    wb_key_timer_start();
    SDL_StopTextInput(); /* or an input method would take the letters */
    app->vsync = SDL_GL_SetSwapInterval(1) == 0;
    app->mixer = wb_mixer_open();
    app->controls.pointer_x = NAN;
    app->frame_seconds = WB_FIRST_FRAME_SECONDS;
    if (app->options.to.unit) {
        app->overlay.loop.low = wb_app_start_time(app);
        app->overlay.loop.high = wb_seconds_in(app->content, app->options.to, 0);
    }

    warm_up_graphics(app);
    show_first_screen(app);
    if (!wb_mixer_has_device(app->mixer)) {
        fputs("warpbeat: warning: there is no sound device, so the game runs silent\n", stderr);
        wb_app_notice(app, "No sound device: playing silent");
    }
    while (!app->quitting)
        run_frame(app);
    wb_mixer_close(app->mixer);
    app->mixer = NULL;
}

static bool read_arguments(wb_app *app, wb_arguments *arguments) {
    app->options = wb_read_viewer_options(arguments);
    app->options.content.with_sound = true;
    app->autopilot = wb_argument(arguments, "autopilot") != NULL;
    app->verbose = wb_argument(arguments, "verbose") != NULL;
    app->overlay.interactive = true;

    double saved_ms = wb_load_latency() * 1e3;
    double latency_ms =
        wb_number_argument(arguments, "latency", -WB_MOST_LATENCY_MS, WB_MOST_LATENCY_MS, saved_ms);
    app->overlay.latency = latency_ms / 1e3;
    if (!wb_argument(arguments, "scroll"))
        app->options.draw.scroll_speed = wb_load_scroll_speed();
    return !arguments->failed;
}

static bool open_inspector(wb_app *app, wb_error *error) {
    if (app->options.inspector_port == WB_NOT_GIVEN)
        return true;
    app->inspector = wb_inspector_open(wb_renderer_stage(app->renderer), app->options.inspector_port, error);
    return app->inspector != NULL;
}

static bool play(wb_app *app, wb_arguments *arguments) {
    wb_error *error = arguments->error;
    const wb_viewer_options *options = &app->options;
    if (!read_arguments(app, arguments) || !wb_load_viewer_reference(arguments, &app->options))
        return false;
    app->reloader = wb_reloader_open(&options->content, &app->content, error);
    if (!app->reloader)
        return false;
    wb_warn_of_times(arguments, app->content);
    if (!wb_open_game(options, app->content, &app->game, error))
        return false;
    if (!wb_gl_window_open(&app->window, options->draw.width, options->draw.height, error))
        return false;
    app->renderer = wb_renderer_create(options->draw.low_quality, error);
    if (!app->renderer)
        return false;
    if (!wb_app_open_look(app, error) || !open_inspector(app, error))
        return false;

    wb_warn_of_other_track(options, app->content);
    run_until_quit(app);
    return wb_app_save_replay(app, error);
}

bool wb_play_command(wb_arguments *arguments) {
    wb_app *app = WB_NEW(wb_app, 1);
    bool ok = play(app, arguments);
    wb_reloader_close(app->reloader, app->content);
    wb_inspector_close(app->inspector);
    wb_look_watcher_close(app->look_watcher);
    wb_renderer_destroy(app->renderer);
    wb_gl_window_close(&app->window);
    wb_content_free(app->content, NULL);
    wb_playthrough_close(&app->game);
    free(app);
    return ok;
}
