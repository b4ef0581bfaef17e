#include "viewer/play/input.h"

#include <stdio.h>

#include "viewer/play/browsing.h"
#include "viewer/play/control_input.h"
#include "viewer/play/gamepad_input.h"
#include "viewer/play/jukebox.h"
#include "viewer/play/library.h"
#include "viewer/play/mouse_input.h"
#include "viewer/play/rebinding.h"
#include "viewer/play/screens.h"
#include "viewer/play/shortcuts.h"
#include "viewer/play/sound_device.h"

/* Nobody can play a chart in a window that gets no keys. */
static void lose_focus(wb_app *app) {
    app->has_focus = false;
    if (wb_is_playing_lanes(app))
        wb_app_show(app, WB_SCREEN_PAUSE);
}

static void handle_window_event(wb_app *app, const SDL_WindowEvent *event) {
    if (event->event == SDL_WINDOWEVENT_FOCUS_GAINED)
        app->has_focus = true;
    else if (event->event == SDL_WINDOWEVENT_FOCUS_LOST)
        lose_focus(app);
}

static void handle_key(wb_app *app, const SDL_KeyboardEvent *event) {
    Uint32 timestamp = wb_key_timer_take(&app->key_timer, event);
    bool is_down = event->state == SDL_PRESSED;
    /* SDL lifts every key before it says that the focus is lost, and that must not break a hold. */
    if (!is_down && app->has_focus && !SDL_GetKeyboardFocus())
        lose_focus(app);
    if (is_down && !event->repeat)
        app->overlay.uses_gamepad = false;
    if (is_down && app->menus.rebinding.is_waiting) {
        if (!event->repeat)
            wb_app_rebind(app, WB_KEYBOARD, event->keysym.scancode);
        return;
    }
    if (!wb_take_control_key(app, event, timestamp) && is_down)
        wb_press_key(app, event, timestamp);
}

static void handle_text(wb_app *app, const char *text) {
    if (app->overlay.screen != WB_SCREEN_LIBRARY || (SDL_GetModState() & KMOD_CTRL) != 0)
        return;
    app->menus.library.shows_letters = false;
    wb_type_in_search(app, text);
}

/* One song goes to its title, and several are shown in the library unless that would end a game. */
static void add_dropped_songs(wb_app *app, const char *path) {
    wb_catalogue *catalogue = &app->menus.library.catalogue;
    catalogue->query[0] = '\0';
    wb_error error;
    size_t first = wb_app_add_songs(app, path, &error);
    if (first == WB_NO_SONG) {
        fprintf(stderr, "warpbeat: %s\n", error.message);
        wb_app_notice(app, "%s", error.message);
    } else if (wb_kind_of_source(path) != WB_ONE_SONG && !wb_app_is_previewing(app)) {
        wb_app_notice(app, "The library now has %zu songs", catalogue->songs.count);
    } else if (wb_kind_of_source(path) != WB_ONE_SONG) {
        wb_app_show_library(app);
        wb_select_row(app, (double)first);
    } else if (app->jukebox.then == WB_THEN_TITLE) {
        wb_queue *queue = &app->menus.library.queue;
        if (wb_place_in_queue(queue, first) == 0)
            WB_PUSH(queue, first); /* it was dropped along with the one that is loading */
    } else {
        catalogue->selected_row = first;
        wb_app_ask_song(app, first, WB_THEN_TITLE);
    }
}

static void handle_dropped_file(wb_app *app, const char *path) {
    if (wb_look_watcher_take_file(app->look_watcher, path))
        return;
    if (wb_has_suffix(path, ".json"))
        wb_reloader_ask_recipe(app->reloader, path);
    else
        add_dropped_songs(app, path);
}

void wb_handle_event(wb_app *app, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        app->quitting = true;
        break;
    case SDL_WINDOWEVENT:
        handle_window_event(app, &event->window);
        break;
    case SDL_SYSWMEVENT:
        wb_key_timer_see(&app->key_timer, &event->syswm);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        handle_key(app, &event->key);
        break;
    case SDL_TEXTINPUT:
        handle_text(app, event->text.text);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        wb_handle_gamepad_button(app, &event->cbutton);
        break;
    case SDL_CONTROLLERAXISMOTION:
        wb_handle_gamepad_axis(app, &event->caxis);
        break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED:
        wb_handle_gamepad_device(app, &event->cdevice);
        break;
    case SDL_AUDIODEVICEADDED:
        if (!event->adevice.iscapture)
            wb_app_expect_sound_device(app);
        break;
    case SDL_MOUSEMOTION:
        wb_handle_mouse_motion(app, &event->motion);
        break;
    case SDL_MOUSEBUTTONDOWN:
        wb_handle_mouse_button(app, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        wb_handle_mouse_wheel(app, &event->wheel);
        break;
    case SDL_DROPFILE:
        handle_dropped_file(app, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    default:
        break;
    }
}
