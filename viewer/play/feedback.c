#include "viewer/play/feedback.h"

#include "base/statistics.h"
#include "viewer/play/calibration.h"

#define PREVIEW_GAIN 0.45 /* it is quieter than the game */

enum { CALIBRATION_CLICKS = 2000 }; /* 25 minutes, so that they outlast anyone's tapping */

/* The square of the share is near to how loud it seems. */
static double gain_of(const wb_app *app, wb_user_setting volume) {
    double share = app->menus.settings.values[volume] / 100.0;
    return share * share;
}

static wb_doubles click_times(const wb_app *app) {
    const wb_level *level = app->content->level;
    wb_screen screen = app->overlay.screen;
    wb_doubles times = {0};
    if (screen == WB_SCREEN_CALIBRATE) {
        for (int i = 1; i <= CALIBRATION_CLICKS; i++)
            WB_PUSH(&times, i * WB_CALIBRATION_CLICK_SECONDS);
    } else if (screen == WB_SCREEN_PLAY && app->click_mode == WB_CLICK_BEATS) {
        for (size_t i = 0; wb_level_beat_number(level, i); i++)
            WB_PUSH(&times, wb_level_beat_number(level, i)->time);
    } else if (screen == WB_SCREEN_PLAY && app->click_mode == WB_CLICK_SPAWNS) {
        for (size_t i = 0; i < wb_level_about(level)->spawn_count; i++)
            WB_PUSH(&times, wb_level_spawn(level, i)->time);
        /* A level with no spawns is made of its cues. */
        for (size_t i = 0; wb_level_about(level)->spawn_count == 0 && wb_level_cue(level, i); i++)
            WB_PUSH(&times, wb_level_cue(level, i)->time);
    }
    wb_sort_apart(&times, 0);
    return times;
}

void wb_app_update_mixer(wb_app *app) {
    wb_screen screen = app->overlay.screen;
    const wb_pcm_cache *track = screen == WB_SCREEN_CALIBRATE ? NULL : app->content->song->samples;
    double gain = gain_of(app, WB_SETTING_MUSIC_VOLUME) * (wb_app_is_previewing(app) ? PREVIEW_GAIN : 1);
    if (app->jukebox.loaded == WB_NO_SONG)
        gain = 0;
    const wb_eq *eq = app->overlay.hearing_eq ? &app->content->music.analysis.eq : NULL;
    bool loops = track && wb_playthrough_loops(&app->game);
    wb_mixer_set_loop(app->mixer, loops ? wb_level_about(app->content->level)->duration : 0);
    wb_mixer_set_clicks(app->mixer, click_times(app));
    wb_mixer_set_track(app->mixer, track, gain);
    wb_mixer_set_eq(app->mixer, eq);
}

void wb_app_play_sound(wb_app *app, wb_game_sound sound) {
    wb_mixer_play_sound(app->mixer, sound.kind, sound.x, gain_of(app, WB_SETTING_EFFECTS_VOLUME));
    if (app->overlay.uses_gamepad && sound.kind == WB_SOUND_CRASH)
        wb_gamepads_rumble(&app->gamepads);
}

static void take_sounds(wb_app *app, bool is_audible) {
    wb_playthrough *game = &app->game;
    wb_game_sound sound;
    while (game->kind->next_sound && game->kind->next_sound(game, &sound))
        if (is_audible)
            wb_app_play_sound(app, sound);
}

void wb_app_play_events(wb_app *app) {
    take_sounds(app, app->overlay.screen == WB_SCREEN_PLAY && wb_is_playable_view(app->options.draw.view));
}

void wb_app_skip_events(wb_app *app) {
    take_sounds(app, false);
}
