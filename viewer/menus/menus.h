/* Every screen but the game itself. */
#ifndef WB_VIEWER_MENUS_MENUS_H
#define WB_VIEWER_MENUS_MENUS_H

#include "viewer/menus/state.h"

/* Where the focus is as a screen opens. */
wb_menu_focus wb_first_focus(wb_screen screen);

/* Draws the overlay's screen. For WB_SCREEN_PLAY that is nothing. */
void wb_draw_menu(const wb_menu_picture *picture);

void wb_menus_free(wb_menus *menus);

#endif
