#include "viewer/play/rebinding.h"

#include <assert.h>

#include "viewer/menus/settings.h"
#include "viewer/play/adjust.h"
#include "viewer/play/control_input.h"
#include "viewer/play/screens.h"

void wb_app_open_controls(wb_app *app) {
    app->menus.rebinding.set = wb_control_set(app->content->level);
    wb_app_open_page(app, WB_SCREEN_CONTROLS);
}

void wb_app_step_control_set(wb_app *app, int steps) {
    /* The built-in chart comes straight after the ship. */
    static const int order[] = {WB_SHIP_SET, 4, 5, 6, 7, 8, 2, 3};
    const int count = WB_COUNT(order);
    int place = 0;
    while (order[place] != app->menus.rebinding.set)
        place++;
    app->menus.rebinding.set = order[(place + steps + count) % count];
}

static void save(wb_app *app, wb_device device) {
    wb_error error;
    wb_release_controls(app);
    if (!wb_save_bindings(&app->menus.settings.bindings, device, app->menus.rebinding.set, &error))
        wb_app_warn_unsaved(app, &error);
}

void wb_app_reset_controls(wb_app *app) {
    wb_reset_bindings(&app->menus.settings.bindings, app->menus.rebinding.set);
    wb_app_notice(app, "These controls are as they were at first");
    save(app, WB_KEYBOARD);
    save(app, WB_GAMEPAD);
}

void wb_app_rebind(wb_app *app, wb_device device, int input) {
    wb_rebinding *rebinding = &app->menus.rebinding;
    assert(rebinding->is_waiting);
    if (input == (device == WB_KEYBOARD ? SDL_SCANCODE_ESCAPE : SDL_CONTROLLER_BUTTON_START)) {
        rebinding->is_waiting = false;
        return;
    }
    if (!wb_can_bind(device, input)) {
        wb_app_notice(app, "That one is kept for the viewer itself; press another");
        return;
    }
    int control = app->menus.focus.row - WB_FIRST_CONTROL_ROW;
    rebinding->is_waiting = false;
    wb_bind(&app->menus.settings.bindings, device, rebinding->set, control, input);
    save(app, device);
    char name[WB_KEY_NAME_SIZE];
    wb_name_input(device, input, name);
    wb_app_log(app, "Control %d is on %s", control + 1, name);
}
