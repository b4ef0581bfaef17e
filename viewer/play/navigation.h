/* Moving about the menus, and what their rows and buttons do, whichever device asks. */
#ifndef WB_VIEWER_PLAY_NAVIGATION_H
#define WB_VIEWER_PLAY_NAVIGATION_H

#include "viewer/menus/buttons.h"
#include "viewer/play/app.h"

/* For any screen but play. */
void wb_navigate(wb_app *app, wb_menu_action action);
/* Whether holding its key or button does it again and again, where the focus now is. */
bool wb_may_repeat(const wb_app *app, wb_menu_action action);
/* The mouse has moved onto a spot, with its button down if `is_dragging`. */
void wb_point_at_spot(wb_app *app, wb_spot spot, bool is_dragging);
void wb_click_spot(wb_app *app, wb_spot spot);

void wb_press_button(wb_app *app, wb_button button);

#endif
