/* The letters on the screen with which a gamepad or a mouse types a search. They are numbered along their
 * rows. */
#ifndef WB_VIEWER_MENUS_LETTERS_H
#define WB_VIEWER_MENUS_LETTERS_H

#include "viewer/menus/state.h"

#define WB_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789 "

enum {
    WB_LETTER_DELETE = sizeof WB_LETTERS - 1,
    WB_LETTER_DONE,
    WB_LETTER_KEYS,
    WB_LETTER_COLUMNS = 13,
    WB_LETTER_ROWS = WB_LETTER_KEYS / WB_LETTER_COLUMNS,
};

#define WB_LETTER_ROW_HEIGHT 64.0

/* Centred, from `top` down. Each is a spot in `spot_row` whose column is its number. */
void wb_draw_letters(const wb_menu_picture *picture, double top, int spot_row);

#endif
