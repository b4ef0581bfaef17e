/* The page of all the keys. */
#ifndef WB_VIEWER_MENUS_HELP_SCREEN_H
#define WB_VIEWER_MENUS_HELP_SCREEN_H

#include "viewer/menus/state.h"

/* It sets a frame of its own. */
void wb_draw_help_screen(const wb_menu_picture *picture);

#endif
