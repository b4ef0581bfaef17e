#include "viewer/play/play.h"

#include <stdio.h>

#include "base/numbers.h"
#include "host/system/process.h"
#include "viewer/play/input.h"
#include "viewer/play/preferences.h"

#define SHORTEST_FRAME_SECONDS 0.002 /* without vsync, the rest of the machine still gets a turn */

static void take_reload(wb_app *app) {
    wb_stage *fresh;
    wb_error error;
    wb_reload_state state = wb_reloader_poll(app->reloader, app->stage, &fresh, &error);
    if (state == WB_RELOAD_DONE) {
        wb_app_adopt(app, fresh);
    } else if (state == WB_RELOAD_FAILED) {
        snprintf(app->problem, sizeof app->problem, "%s", error.message);
        app->overlay.problem = app->problem;
        fprintf(stderr, "warpbeat: %s\n", error.message);
    }
}

static void run_frame(wb_app *app) {
    double began = wb_now();
    wb_look *look = &app->setup.look;
    for (SDL_Event event; SDL_PollEvent(&event);)
        wb_handle_event(app, &event);
    take_reload(app);
    wb_read_controls(app);
    wb_app_advance(app);
    app->overlay.notice = began < app->notice_until ? app->notice : NULL;
    app->overlay.fps = app->showing_fps ? 1 / app->frame_seconds : 0;
    SDL_GL_GetDrawableSize(app->window.handle, &look->width, &look->height);
    look->width = WB_MAX(look->width, 1), look->height = WB_MAX(look->height, 1);
    wb_paint(app->painter, &app->game, *look, &app->overlay, 0);
    SDL_GL_SwapWindow(app->window.handle);
    if (wb_now() - began < SHORTEST_FRAME_SECONDS)
        SDL_Delay(1);
    app->frame_seconds = wb_mix(app->frame_seconds, wb_now() - began, 0.05);
}

static void begin(wb_app *app) {
    const wb_setup *setup = &app->setup;
    wb_check_level_fits(setup, app->stage);
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    app->vsync = !SDL_GL_SetSwapInterval(1);
    app->player = wb_player_open();
    if (setup->to.unit)
        app->overlay.loop =
            (wb_interval){wb_seconds_in(app->stage, setup->from, 0), wb_seconds_in(app->stage, setup->to, 0)};
    /* A first frame compiles the driver's shaders, which must not cost the game its opening. */
    wb_game_start(&app->game, app->stage, 0);
    wb_paint(app->painter, &app->game, setup->look, &app->overlay, 0);
    glFinish();
    if (app->autopilot || app->game.playback || setup->from.unit || setup->look.view == WB_VIEW_SPECTRUM)
        wb_app_seek(app, app->game.playback ? fmax((double)app->game.playback->first_step / WB_STEP_RATE,
                                                   wb_seconds_in(app->stage, setup->from, 0))
                                            : wb_seconds_in(app->stage, setup->from, 0));
    else
        wb_app_show(app, WB_SCREEN_TITLE);
    if (wb_player_is_silent(app->player)) {
        fputs("warpbeat: warning: there is no sound device, so the game runs silent\n", stderr);
        wb_app_notice(app, "No sound device: playing silent");
    }
}

bool wb_play_command(wb_arguments *arguments) {
    wb_error *error = arguments->error;
    wb_app *app = WB_NEW(wb_app, 1);
    app->setup = wb_read_setup(arguments);
    app->setup.order.with_sound = true;
    app->autopilot = wb_argument(arguments, "autopilot"), app->verbose = wb_argument(arguments, "verbose"),
    app->record = wb_argument(arguments, "record");
    app->overlay = (wb_overlay){
        .interactive = true,
        .latency = wb_number_argument(arguments, "latency", -500, 500, wb_remembered_latency() * 1e3) / 1e3};
    app->controls.pointer = NAN, app->frame_seconds = 1 / 60.0;
    wb_replay replay = {0};
    bool ok = !arguments->failed &&
              (app->reloader = wb_reloader_open(&app->setup.order, &app->stage, error)) &&
              wb_load_playback(&app->setup, app->stage, &replay, &app->game, error) &&
              wb_window_open(&app->window, true, app->setup.look.width, app->setup.look.height, error) &&
              (app->painter = wb_painter_create(app->setup.look.low_quality, error));
    if (ok) {
        for (begin(app); !app->quitting;)
            run_frame(app);
        ok = wb_app_save_replay(app, error);
        wb_player_close(app->player);
    }
    if (app->reloader)
        wb_reloader_close(app->reloader, app->stage);
    wb_painter_destroy(app->painter);
    wb_window_close(&app->window);
    wb_stage_free(app->stage, NULL);
    free(replay.inputs.items);
    free(app->game.recording.inputs.items);
    free(app);
    return ok;
}
