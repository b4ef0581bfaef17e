/* The screen on which the player taps along to a click. */
#ifndef WB_VIEWER_MENUS_CALIBRATION_SCREEN_H
#define WB_VIEWER_MENUS_CALIBRATION_SCREEN_H

#include "viewer/menus/state.h"

void wb_draw_calibration(const wb_menu_picture *picture);

#endif
