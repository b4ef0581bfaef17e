/* The settings screen, whose rows are the settings, and the controls screen. */
#ifndef WB_VIEWER_MENUS_SETTINGS_H
#define WB_VIEWER_MENUS_SETTINGS_H

#include "viewer/menus/state.h"

/* The columns of a row's spots. */
enum { WB_SPOT_WHOLE_ROW, WB_SPOT_LESS, WB_SPOT_MORE, WB_SPOT_SLIDER };

/* On the controls screen the first row chooses the set, and a row for each of its controls follows. */
enum { WB_SET_ROW, WB_FIRST_CONTROL_ROW };

void wb_draw_settings(const wb_menu_picture *picture);
void wb_draw_controls(const wb_menu_picture *picture);

#endif
