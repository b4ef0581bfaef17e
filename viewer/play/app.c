#include "viewer/play/app.h"

#include <stdarg.h>
#include <stdio.h>

/* The game goes on this long past the track's end, so that effects can finish. */
#define RUN_OUT_SECONDS 1.0

void wb_app_notice(wb_app *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wb_post_notice(&app->notice, app->verbose, format, arguments);
    va_end(arguments);
}

void wb_app_log(const wb_app *app, const char *format, ...) {
    if (!app->verbose)
        return;
    wb_buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    wb_append_arguments(&line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", line.items);
    WB_CLEAR(&line);
}

bool wb_app_needs_autopilot(const wb_app *app) {
    return app->autopilot || wb_app_is_previewing(app) || !wb_is_playable_view(app->options.draw.view);
}

bool wb_app_is_played(const wb_app *app) {
    return app->overlay.screen == WB_SCREEN_PLAY && !wb_app_needs_autopilot(app) && !app->game.has_playback;
}

bool wb_app_is_running(const wb_app *app) {
    wb_screen screen = app->overlay.screen;
    return screen == WB_SCREEN_PLAY || (wb_app_is_previewing(app) && screen != WB_SCREEN_CALIBRATE);
}

bool wb_app_has_track_ended(const wb_app *app) {
    return app->game.time > wb_level_about(app->content->level)->duration + RUN_OUT_SECONDS;
}

double wb_app_start_time(const wb_app *app) {
    return wb_seconds_in(app->content, app->options.from, 0);
}

bool wb_app_save_replay(wb_app *app, wb_error *error) {
    bool is_wanted = app->options.record_path && app->has_unsaved_replay;
    app->has_unsaved_replay = false;
    if (!is_wanted)
        return true;
    return wb_playthrough_save_replay(&app->game, app->options.record_path, error);
}

void wb_app_save_replay_or_warn(wb_app *app) {
    wb_error error;
    if (!wb_app_save_replay(app, &error))
        fprintf(stderr, "warpbeat: warning: %s\n", error.message);
}
