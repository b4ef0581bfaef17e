#include "viewer/play/adjust.h"

#include <stdio.h>

#include "base/numbers.h"
#include "viewer/play/feedback.h"

void wb_app_warn_unsaved(wb_app *app, const wb_error *error) {
    fprintf(stderr, "warpbeat: warning: %s\n", error->message);
    wb_app_notice(app, "That will not be remembered: %s", error->message);
}

static void apply(wb_app *app, wb_user_setting setting) {
    const wb_user_settings *settings = &app->menus.settings;
    wb_draw_by_settings(settings, &app->options.draw);
    if (setting == WB_SETTING_MUSIC_VOLUME)
        wb_app_update_mixer(app);
    else if (setting == WB_SETTING_EFFECTS_VOLUME)
        wb_app_play_sound(app, (wb_game_sound){WB_SOUND_COLLECT, 0.5});
    else if (setting == WB_SETTING_LATENCY)
        app->overlay.latency = settings->values[setting] / 1e3;
    else if (setting == WB_SETTING_FULL_SCREEN)
        wb_gl_window_set_fullscreen(&app->window, settings->values[setting]);
}

void wb_app_set_setting(wb_app *app, wb_user_setting setting, int value) {
    const wb_user_setting_field *field = &wb_user_setting_fields[setting];
    wb_user_settings *settings = &app->menus.settings;
    wb_error error;
    if (setting == WB_SETTING_LOW_QUALITY &&
        !wb_stage_set_quality(wb_renderer_stage(app->renderer), value, &error)) {
        wb_app_notice(app, "The quality stays as it was: %s", error.message);
        return;
    }
    settings->values[setting] = (int)wb_clamp(value, field->low, field->high);
    apply(app, setting);
    bool is_saved = wb_save_setting(settings, setting, &error);

    char text[WB_SETTING_TEXT_SIZE];
    wb_format_setting(settings, setting, text);
    if (app->overlay.screen == WB_SCREEN_SETTINGS)
        wb_app_log(app, "%s %s", field->label, text);
    else
        wb_app_notice(app, "%s %s", field->label, text);
    if (!is_saved)
        wb_app_warn_unsaved(app, &error);
}

void wb_app_step_setting(wb_app *app, wb_user_setting setting, int steps) {
    const wb_user_setting_field *field = &wb_user_setting_fields[setting];
    int value = app->menus.settings.values[setting];
    wb_app_set_setting(app, setting, field->words[0] ? !value : value + steps * field->step);
}

void wb_app_slide_setting(wb_app *app, wb_user_setting setting, double share) {
    const wb_user_setting_field *field = &wb_user_setting_fields[setting];
    int value = field->low + field->step * (int)lround(share * (field->high - field->low) / field->step);
    if (value != app->menus.settings.values[setting])
        wb_app_set_setting(app, setting, value);
}
