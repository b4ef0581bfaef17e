#include "viewer/play/sound_device.h"

#include <stdio.h>

#include "host/system/process.h"
#include "viewer/play/screens.h"

/* A sound server that has been restarted tells nobody, so after a loss the viewer looks this often. */
#define SEARCH_SECONDS 2.0

void wb_app_warn_of_silence(wb_app *app) {
    if (wb_mixer_has_device(app->mixer))
        return;
    fputs("warpbeat: warning: there is no sound device, so the game runs silent\n", stderr);
    wb_app_notice(app, "No sound device: playing silent");
}

void wb_app_expect_sound_device(wb_app *app) {
    if (!wb_mixer_has_device(app->mixer) && app->next_sound_search == 0)
        app->next_sound_search = wb_now() + SEARCH_SECONDS;
}

static void lose_device(wb_app *app) {
    fputs("warpbeat: warning: the sound device has stopped, or was unplugged\n", stderr);
    app->has_lost_sound = true;
    app->next_sound_search = wb_now();
    if (app->overlay.screen == WB_SCREEN_PLAY)
        wb_app_show(app, WB_SCREEN_PAUSE);
    else
        wb_app_sync_sound(app);
}

static void search_for_device(wb_app *app) {
    if (!wb_mixer_find_device(app->mixer)) {
        app->next_sound_search = wb_now() + SEARCH_SECONDS;
        return;
    }
    wb_app_notice(app, "%s",
                  app->has_lost_sound ? "The sound was cut off, and is back" : "Found a sound device");
    app->has_lost_sound = false;
    app->next_sound_search = 0;
    wb_app_sync_sound(app);
}

void wb_app_watch_sound_device(wb_app *app) {
    if (wb_mixer_drop_dead_device(app->mixer))
        lose_device(app);
    /* A search can hold up a frame, so it waits until nobody is playing. */
    bool is_due = app->next_sound_search > 0 && wb_now() >= app->next_sound_search;
    if (is_due && !wb_app_is_played(app))
        search_for_device(app);
}
