#include "viewer/play/play.h"

#include "viewer/play/choices.h"
#include "viewer/play/frame.h"
#include "viewer/play/jukebox.h"
#include "viewer/play/library.h"
#include "viewer/play/looks.h"
#include "viewer/play/progress.h"
#include "viewer/play/screens.h"
#include "viewer/play/sound_device.h"
#include "viewer/saved/settings_file.h"

static void show_library_first(wb_app *app) {
    bool has_one_song = app->jukebox.lacks_music_folder;
    wb_app_show_library(app);
    size_t first = wb_neighbouring_song(&app->menus.library.catalogue, WB_NO_SONG, WB_LATER, false);
    if ((wb_app_is_show(app) || app->autopilot) && first != WB_NO_SONG)
        wb_app_ask_song(app, first, WB_THEN_PLAY_ON);
    else if (has_one_song)
        wb_app_ask_song(app, 0, WB_THEN_TITLE);
    else
        wb_app_schedule_preview(app);
}

/* The title is skipped if the command line has already said what to show. */
static void show_song_first(wb_app *app) {
    const wb_viewer_options *options = &app->options;
    double start = wb_app_start_time(app);
    if (options->to.unit)
        app->overlay.loop = (wb_interval){start, wb_seconds_in(app->content, options->to, 0)};
    if (app->game.has_playback)
        wb_app_seek(app, fmax(app->game.playback_start, start));
    else if (app->autopilot || options->from.unit || !wb_is_playable_view(options->draw.view))
        wb_app_seek(app, start);
    else
        wb_app_show(app, WB_SCREEN_TITLE);
}

static void run_until_quit(wb_app *app, bool is_library) {
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    wb_key_timer_start();
    app->vsync = SDL_GL_SetSwapInterval(1) == 0;
    if (app->menus.settings.values[WB_SETTING_FULL_SCREEN])
        wb_gl_window_set_fullscreen(&app->window, true);
    app->mixer = wb_mixer_open();
    app->controls = (wb_controls){.pointer_x = NAN, .sensitivity = 1};
    app->frame_seconds = WB_FIRST_FRAME_SECONDS;

    wb_app_warm_up(app);
    if (is_library)
        show_library_first(app);
    else
        show_song_first(app);
    wb_app_load_best(app);
    wb_app_warn_of_silence(app);
    if (app->menus.settings.is_file_damaged) {
        char *path = wb_settings_path();
        wb_app_notice(app, "%s cannot be read, so the settings are the usual ones. Mend it, or remove it.",
                      path);
        free(path);
    }
    while (!app->quitting)
        wb_app_run_frame(app);
    wb_mixer_close(app->mixer);
    app->mixer = NULL;
}

static bool read_arguments(wb_app *app, wb_arguments *arguments) {
    wb_viewer_options *options = &app->options;
    wb_user_settings *settings = &app->menus.settings;
    *options = wb_read_viewer_options(arguments);
    options->content.is_played = true;
    options->content.may_hear_later = options->draw.view != WB_VIEW_SPECTRUM;
    app->game_view = wb_app_is_show(app) ? WB_VIEW_TUNNEL : options->draw.view;
    app->autopilot = wb_argument(arguments, "autopilot") != NULL;
    app->verbose = wb_argument(arguments, "verbose") != NULL;
    app->overlay.interactive = true;

    *settings = wb_load_settings();
    wb_merge_settings(arguments, settings, &options->draw);
    double latency_ms = wb_number_argument(arguments, "latency", -WB_MOST_LATENCY_MS, WB_MOST_LATENCY_MS,
                                           settings->values[WB_SETTING_LATENCY]);
    settings->values[WB_SETTING_LATENCY] = (int)lround(latency_ms);
    app->overlay.latency = latency_ms / 1e3;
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
    if (!read_arguments(app, arguments) || !wb_app_open_library(app, arguments) ||
        !wb_load_viewer_reference(arguments, &app->options))
        return false;
    bool is_library = wb_asks_for_library(arguments);
    if (is_library)
        wb_app_recall_choices(app);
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
    run_until_quit(app, is_library);
    return wb_app_save_replay(app, error);
}

bool wb_play_command(wb_arguments *arguments) {
    wb_app *app = WB_NEW(wb_app, 1);
    bool ok = play(app, arguments);
    wb_scanner_destroy(app->jukebox.scanner);
    wb_reloader_close(app->reloader, app->content);
    wb_inspector_close(app->inspector);
    wb_look_watcher_close(app->look_watcher);
    wb_renderer_destroy(app->renderer);
    wb_gl_window_close(&app->window);
    wb_content_free(app->content, NULL);
    wb_playthrough_close(&app->game);
    wb_playthrough_close(&app->ghost);
    wb_playthrough_close(&app->finished_run);
    wb_menus_free(&app->menus);
    WB_CLEAR(&app->covered);
    WB_CLEAR(&app->jukebox.history);
    free(app->picked_look);
    free(app);
    return ok;
}
