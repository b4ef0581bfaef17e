/* The row of buttons that each menu ends with. */
#ifndef WB_VIEWER_MENUS_BUTTONS_H
#define WB_VIEWER_MENUS_BUTTONS_H

#include "viewer/menus/state.h"

typedef enum {
    WB_BUTTON_PLAY,
    WB_BUTTON_WATCH,
    WB_BUTTON_QUEUE,
    WB_BUTTON_SHUFFLE,
    WB_BUTTON_CLEAR_QUEUE,
    WB_BUTTON_SEARCH,
    WB_BUTTON_RESUME,
    WB_BUTTON_RESTART,
    WB_BUTTON_AGAIN,
    WB_BUTTON_PRACTISE,
    WB_BUTTON_RESULTS,
    WB_BUTTON_NEXT_SONG,
    WB_BUTTON_TITLE,
    WB_BUTTON_SONGS,
    WB_BUTTON_SETTINGS,
    WB_BUTTON_CONTROLS,
    WB_BUTTON_CALIBRATE,
    WB_BUTTON_RESET,
    WB_BUTTON_BACK,
    WB_BUTTON_QUIT,
} wb_button;

enum { WB_MOST_BUTTONS = 8 };

typedef struct {
    wb_button items[WB_MOST_BUTTONS];
    int count;
} wb_buttons;

wb_buttons wb_list_buttons(const wb_menus *menus, const wb_overlay *overlay, wb_view view);

#define WB_BUTTON_HEIGHT 58.0

/* Centred, with their tops at `y`. Each is a spot in WB_BUTTON_ROW. */
void wb_draw_buttons(const wb_menu_picture *picture, double y);

/* A row of hints, from one list or the other as the player has a keyboard or a gamepad in hand. */
void wb_draw_menu_hints(const wb_menu_picture *picture, double y, const wb_key_hint *for_keyboard,
                        const wb_key_hint *for_gamepad);

#endif
