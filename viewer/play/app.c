#include "viewer/play/app.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "host/system/process.h"
#include "viewer/play/preferences.h"

#define NOTICE_SECONDS 2.5
#define TITLE_GAIN 0.45
#define RUN_OUT_SECONDS 1.0
#define CALIBRATION_SECONDS 0.75 /* between clicks */
#define MOST_LATENCY 0.5

enum { CALIBRATION_CLICKS = 2000 };

void wb_app_notice(wb_app *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->notice, sizeof app->notice, format, arguments);
    va_end(arguments);
    app->notice_until = wb_now() + NOTICE_SECONDS;
    if (app->verbose)
        fprintf(stderr, "%s\n", app->notice);
}

void wb_app_tune(wb_app *app) {
    const wb_level *level = app->stage->level;
    wb_screen screen = app->overlay.screen;
    wb_doubles clicks = {0};
    for (int i = 1; screen == WB_SCREEN_CALIBRATE && i <= CALIBRATION_CLICKS; i++)
        WB_PUSH(&clicks, i * CALIBRATION_SECONDS);
    for (size_t i = 0;
         screen == WB_SCREEN_PLAY && app->click == WB_CLICK_BEATS && wb_level_beat_number(level, i); i++)
        WB_PUSH(&clicks, wb_level_beat_number(level, i)->time);
    for (size_t i = 0; screen == WB_SCREEN_PLAY && app->click == WB_CLICK_SPAWNS && wb_level_spawn(level, i);
         i++)
        WB_PUSH(&clicks, wb_level_spawn(level, i)->time);
    wb_sort_apart(&clicks, 0);
    wb_player_set_clicks(app->player, clicks);
    wb_player_set_tape(app->player, screen == WB_SCREEN_CALIBRATE ? NULL : app->stage->song->tape,
                       screen == WB_SCREEN_TITLE ? TITLE_GAIN : 1);
    wb_player_set_eq(app->player, app->overlay.hearing_eq ? &app->stage->music.analysis.eq : NULL);
}

/* The musician's view has nothing to steer by. */
static bool flies_itself(const wb_app *app) {
    return app->autopilot || app->overlay.screen == WB_SCREEN_TITLE ||
           app->setup.look.view == WB_VIEW_SPECTRUM;
}

static void restart(wb_app *app, double time) {
    app->game.autopilot = flies_itself(app);
    wb_game_start(&app->game, app->stage, time);
    wb_game_advance(&app->game, time, &app->controls);
    app->sounded = app->game.burst_count;
}

bool wb_app_save_replay(wb_app *app, wb_error *error) {
    bool wanted = app->record && app->unsaved;
    app->unsaved = false;
    return !wanted || wb_game_save_replay(&app->game, app->record, error);
}

void wb_app_show(wb_app *app, wb_screen screen) {
    wb_error error;
    wb_screen was = app->overlay.screen;
    if ((screen == WB_SCREEN_RESULTS || screen == WB_SCREEN_TITLE) && !wb_app_save_replay(app, &error))
        fprintf(stderr, "warpbeat: warning: %s\n", error.message);
    if (was != WB_SCREEN_HELP && was != WB_SCREEN_CALIBRATE)
        app->returns_to = was == WB_SCREEN_PLAY ? WB_SCREEN_PAUSE : was;
    app->overlay.screen = screen, app->overlay.tap_count = 0;
    if (screen == WB_SCREEN_TITLE)
        restart(app, app->stage->liveliest);
    wb_app_tune(app);
    wb_player_seek(app->player, screen == WB_SCREEN_CALIBRATE ? 0 : app->game.time,
                   screen == WB_SCREEN_PLAY || screen == WB_SCREEN_TITLE || screen == WB_SCREEN_CALIBRATE);
    if (app->verbose)
        fprintf(stderr, "%s at %.3f, x %.2f, score %lld, hits %d\n", wb_screen_names[screen], app->game.time,
                app->game.world.x, (long long)app->game.world.scoreboard.score, app->game.world.scoreboard.hits);
}

void wb_app_seek(wb_app *app, double time) {
    app->overlay.screen = app->overlay.screen == WB_SCREEN_PAUSE ? WB_SCREEN_PAUSE : WB_SCREEN_PLAY;
    restart(app, wb_clamp(time, 0, wb_level_about(app->stage->level)->duration));
    wb_app_show(app, app->overlay.screen);
}

void wb_app_adopt(wb_app *app, wb_stage *stage) {
    wb_stage *old = app->stage;
    bool same_track = !strcmp(old->song->source, stage->song->source);
    app->stage = stage, app->overlay.problem = NULL, app->game.playback = NULL, app->unsaved = false;
    wb_painter_forget(app->painter);
    restart(app, app->game.time);
    wb_app_tune(app);
    wb_stage_free(old, stage->song);
    if (!same_track)
        app->overlay.loop = (wb_interval){0}, wb_app_show(app, WB_SCREEN_TITLE);
    wb_app_notice(app, "%s: %s, %zu spawns", same_track ? "Reloaded" : "Loaded",
                  wb_level_about(stage->level)->difficulty, wb_level_about(stage->level)->spawn_count);
}

void wb_app_set_latency(wb_app *app, double seconds) {
    wb_error error;
    app->overlay.latency = wb_round(wb_clamp(seconds, -MOST_LATENCY, MOST_LATENCY), 1e3);
    bool kept = wb_remember_latency(app->overlay.latency, &error);
    wb_app_notice(app, "Sound delay %.0f ms%s%.120s", app->overlay.latency * 1e3,
                  kept ? "" : ", not remembered: ", kept ? "" : error.message);
}

/* Sound can be a long way late, but people tap only a little early. */
void wb_app_tap(wb_app *app, double seconds_ago) {
    wb_overlay *overlay = &app->overlay;
    double time = wb_player_time(app->player, 0) - seconds_ago;
    overlay->taps[overlay->tap_count++] =
        time - CALIBRATION_SECONDS * floor(time / CALIBRATION_SECONDS + 1 / 3.0);
    if (overlay->tap_count < WB_CALIBRATION_TAPS)
        return;
    wb_app_set_latency(app, wb_quantile(overlay->taps, WB_CALIBRATION_TAPS, 0.5));
    wb_app_show(app, app->returns_to);
}

static void sound_bursts(wb_app *app) {
    static const int sounds[] = {
        [WB_WORLD_EVENT_COLLECT] = WB_SOUND_COLLECT, [WB_WORLD_EVENT_MISS] = -1,
        [WB_WORLD_EVENT_CRASH] = WB_SOUND_CRASH,     [WB_WORLD_EVENT_CLOSE_CALL] = WB_SOUND_WHOOSH,
        [WB_WORLD_EVENT_FIRE] = WB_SOUND_FIRE,       [WB_WORLD_EVENT_DAMAGE] = WB_SOUND_WOUND,
        [WB_WORLD_EVENT_DESTROY] = WB_SOUND_BLAST};
    bool audible = app->overlay.screen == WB_SCREEN_PLAY && app->setup.look.view != WB_VIEW_SPECTRUM;
    for (; app->sounded < app->game.burst_count; app->sounded++) {
        const wb_burst *burst = &app->game.bursts[app->sounded % WB_MOST_BURSTS];
        if (!audible || burst->exhaust || sounds[burst->what.kind] < 0)
            continue;
        wb_player_sound(app->player, (wb_sound_kind)sounds[burst->what.kind], burst->what.position.x);
        if (app->pad && burst->what.kind == WB_WORLD_EVENT_CRASH)
            SDL_GameControllerRumble(app->pad, 0xa000, 0x6000, 200);
    }
}

void wb_app_advance(wb_app *app) {
    wb_screen screen = app->overlay.screen;
    if (screen != WB_SCREEN_PLAY && screen != WB_SCREEN_TITLE)
        return;
    double time = wb_player_time(app->player, app->overlay.latency),
           duration = wb_level_about(app->stage->level)->duration;
    app->game.autopilot = flies_itself(app);
    wb_game_advance(&app->game, time, &app->controls);
    sound_bursts(app);
    app->unsaved |= screen == WB_SCREEN_PLAY;
    if (screen == WB_SCREEN_TITLE && time > duration + RUN_OUT_SECONDS)
        wb_app_show(app, WB_SCREEN_TITLE);
    else if (screen == WB_SCREEN_PLAY && app->overlay.loop.high > app->overlay.loop.low &&
             time >= app->overlay.loop.high)
        wb_app_seek(app, app->overlay.loop.low);
    else if (screen == WB_SCREEN_PLAY &&
             (time > duration + RUN_OUT_SECONDS ||
              (app->game.playback && app->game.world.step >= app->game.playback->last_step)))
        wb_app_show(app, WB_SCREEN_RESULTS);
}
