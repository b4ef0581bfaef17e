/* Changing a setting: it takes effect at once, and is remembered. */
#ifndef WB_VIEWER_PLAY_ADJUST_H
#define WB_VIEWER_PLAY_ADJUST_H

#include "viewer/play/app.h"

/* The value is held to the setting's range. */
void wb_app_set_setting(wb_app *app, wb_user_setting setting, int value);
/* A switch is thrown by any number of steps. */
void wb_app_step_setting(wb_app *app, wb_user_setting setting, int steps);
/* To the step that is nearest to a share of its range. */
void wb_app_slide_setting(wb_app *app, wb_user_setting setting, double share);

/* For a change that holds for this run, but could not be saved. */
void wb_app_warn_unsaved(wb_app *app, const wb_error *error);

#endif
