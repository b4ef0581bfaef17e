#include "viewer/play/looks.h"

bool wb_app_open_look(wb_app *app, wb_error *error) {
    const char *look = wb_chosen_look(&app->options, app->content);
    if (!app->options.look && !app->content->look && app->picked_look)
        look = app->picked_look;
    app->look_watcher = wb_look_watcher_open(wb_renderer_stage(app->renderer), look, error);
    return app->look_watcher != NULL;
}

void wb_app_follow_content_look(wb_app *app, const wb_content *fresh) {
    const char *old_look = app->content->look;
    bool is_same = old_look && fresh->look ? strcmp(old_look, fresh->look) == 0 : old_look == fresh->look;
    if (!is_same && !app->options.look)
        wb_look_watcher_choose(app->look_watcher, fresh->look ? fresh->look : app->picked_look);
}

void wb_app_poll_look(wb_app *app) {
    const char *loaded = wb_look_watcher_poll(app->look_watcher);
    if (loaded && app->overlay.screen == WB_SCREEN_TITLE)
        wb_app_log(app, "Look: %s", basename(loaded));
    else if (loaded)
        wb_app_notice(app, "Look: %s", basename(loaded));
}
