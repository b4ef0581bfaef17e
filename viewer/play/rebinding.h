/* The controls screen: choosing a set, and giving a control another key or button. */
#ifndef WB_VIEWER_PLAY_REBINDING_H
#define WB_VIEWER_PLAY_REBINDING_H

#include "viewer/play/app.h"

/* Opens the page on the set of the level that is on. */
void wb_app_open_controls(wb_app *app);
/* Steps through the sets. */
void wb_app_step_control_set(wb_app *app, int steps);
void wb_app_reset_controls(wb_app *app);

/* For the press that the screen is waiting for. Esc or Start ends the wait. */
void wb_app_rebind(wb_app *app, wb_device device, int input);

#endif
