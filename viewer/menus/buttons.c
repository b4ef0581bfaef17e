#include "viewer/menus/buttons.h"

#include <assert.h>

#define BUTTON_PADDING 28.0
#define BUTTON_GAP 12.0

static void add(wb_buttons *buttons, wb_button button) {
    assert(buttons->count < WB_MOST_BUTTONS);
    buttons->items[buttons->count] = button;
    buttons->count++;
}

static wb_buttons pause_buttons(const wb_menus *menus, const wb_overlay *overlay, wb_view view) {
    wb_buttons buttons = {{WB_BUTTON_RESUME, WB_BUTTON_RESTART}, 2};
    if (overlay->is_practising)
        add(&buttons, WB_BUTTON_RESULTS);
    else if (menus->next_title)
        add(&buttons, WB_BUTTON_NEXT_SONG);
    if (view != WB_VIEW_SHOW)
        add(&buttons, WB_BUTTON_TITLE);
    add(&buttons, WB_BUTTON_SONGS);
    add(&buttons, WB_BUTTON_SETTINGS);
    add(&buttons, WB_BUTTON_QUIT);
    return buttons;
}

static wb_buttons results_buttons(const wb_menus *menus) {
    wb_buttons buttons = {{WB_BUTTON_AGAIN}, 1};
    if (menus->results.review.passage_count > 0)
        add(&buttons, WB_BUTTON_PRACTISE);
    if (menus->next_title)
        add(&buttons, WB_BUTTON_NEXT_SONG);
    add(&buttons, WB_BUTTON_TITLE);
    add(&buttons, WB_BUTTON_SONGS);
    add(&buttons, WB_BUTTON_QUIT);
    return buttons;
}

wb_buttons wb_list_buttons(const wb_menus *menus, const wb_overlay *overlay, wb_view view) {
    switch (overlay->screen) {
    case WB_SCREEN_LIBRARY:
        return (wb_buttons){{WB_BUTTON_PLAY, WB_BUTTON_WATCH, WB_BUTTON_QUEUE, WB_BUTTON_SHUFFLE,
                             WB_BUTTON_CLEAR_QUEUE, WB_BUTTON_SEARCH, WB_BUTTON_SETTINGS, WB_BUTTON_QUIT},
                            8};
    case WB_SCREEN_TITLE:
        return (wb_buttons){
            {WB_BUTTON_PLAY, WB_BUTTON_WATCH, WB_BUTTON_SONGS, WB_BUTTON_SETTINGS, WB_BUTTON_QUIT}, 5};
    case WB_SCREEN_PAUSE: /* nothing covers the spectrum */
        return view == WB_VIEW_SPECTRUM ? (wb_buttons){{WB_BUTTON_RESUME}, 1}
                                        : pause_buttons(menus, overlay, view);
    case WB_SCREEN_RESULTS:
        return results_buttons(menus);
    case WB_SCREEN_SETTINGS:
        return (wb_buttons){{WB_BUTTON_CONTROLS, WB_BUTTON_CALIBRATE, WB_BUTTON_BACK}, 3};
    case WB_SCREEN_CONTROLS:
        return (wb_buttons){{WB_BUTTON_BACK, WB_BUTTON_RESET}, 2};
    case WB_SCREEN_HELP:
    case WB_SCREEN_CALIBRATE:
        return (wb_buttons){{WB_BUTTON_BACK}, 1};
    case WB_SCREEN_PLAY:
        break;
    }
    return (wb_buttons){0};
}

static const char *button_label(const wb_menus *menus, wb_button button) {
    static const char *const labels[] = {
        [WB_BUTTON_PLAY] = "Play",
        [WB_BUTTON_WATCH] = "Watch",
        [WB_BUTTON_QUEUE] = "Queue",
        [WB_BUTTON_SHUFFLE] = "Shuffle",
        [WB_BUTTON_CLEAR_QUEUE] = "Clear queue",
        [WB_BUTTON_SEARCH] = "Search",
        [WB_BUTTON_RESUME] = "Resume",
        [WB_BUTTON_RESTART] = "Restart",
        [WB_BUTTON_AGAIN] = "Again",
        [WB_BUTTON_PRACTISE] = "Practise",
        [WB_BUTTON_RESULTS] = "Results",
        [WB_BUTTON_NEXT_SONG] = "Next song",
        [WB_BUTTON_TITLE] = "Title",
        [WB_BUTTON_SONGS] = "Songs",
        [WB_BUTTON_SETTINGS] = "Settings",
        [WB_BUTTON_CONTROLS] = "Controls",
        [WB_BUTTON_CALIBRATE] = "Measure the delay",
        [WB_BUTTON_RESET] = "Reset these",
        [WB_BUTTON_BACK] = "Back",
        [WB_BUTTON_QUIT] = "Quit",
    };
    const wb_library_view *library = &menus->library;
    if (button == WB_BUTTON_QUEUE &&
        wb_place_in_queue(&library->queue, wb_selected_song(&library->catalogue)))
        return "Unqueue";
    return labels[button];
}

void wb_draw_buttons(const wb_menu_picture *picture, double y) {
    wb_canvas *canvas = picture->canvas;
    const wb_menus *menus = picture->menus;
    wb_buttons buttons = wb_list_buttons(menus, picture->overlay, picture->options->view);
    wb_text_style style = {.size = 27, .align = WB_ALIGN_CENTRE, .bold = true};
    double widths[WB_MOST_BUTTONS];
    double total_width = -BUTTON_GAP;
    for (int i = 0; i < buttons.count; i++) {
        widths[i] = wb_text_width(canvas, style, button_label(menus, buttons.items[i])) + 2 * BUTTON_PADDING;
        total_width += widths[i] + BUTTON_GAP;
    }

    wb_rectangle box = {WB_CANVAS_CENTRE - total_width / 2, y, 0, WB_BUTTON_HEIGHT};
    for (int i = 0; i < buttons.count; i++) {
        bool has_focus = menus->focus.row == WB_BUTTON_ROW && menus->focus.button == i;
        box.width = widths[i];
        style.colour = has_focus ? wb_black(1) : wb_white(0.85);
        wb_draw_box(canvas, box, 12, wb_black(0.85));
        wb_draw_box(canvas, box, 12, wb_white(has_focus ? 1 : 0.14));
        wb_draw_text(canvas, box.x + box.width / 2, y + 38, style, "%s",
                     button_label(menus, buttons.items[i]));
        wb_add_spot(canvas, box, WB_BUTTON_ROW, i);
        box.x += box.width + BUTTON_GAP;
    }
}

void wb_draw_menu_hints(const wb_menu_picture *picture, double y, const wb_key_hint *for_keyboard,
                        const wb_key_hint *for_gamepad) {
    wb_draw_hints(picture->canvas, y, picture->overlay->uses_gamepad ? for_gamepad : for_keyboard);
}
