/* The pause screen. */
#ifndef WB_VIEWER_MENUS_PAUSE_H
#define WB_VIEWER_MENUS_PAUSE_H

#include "viewer/menus/state.h"

/* Such as "0:09 of 1:37   ·   bar 5, beat 2". The caller frees it. */
char *wb_describe_place(const wb_level *level, double time);

void wb_draw_pause(const wb_menu_picture *picture);

#endif
