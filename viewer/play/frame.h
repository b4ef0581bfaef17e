/* One frame of `play`: its events, its loads, the step of the game, and its picture. */
#ifndef WB_VIEWER_PLAY_FRAME_H
#define WB_VIEWER_PLAY_FRAME_H

#include "viewer/play/app.h"

/* A first picture makes the driver compile its shaders, which must not cost the game its opening. */
void wb_app_warm_up(wb_app *app);
void wb_app_run_frame(wb_app *app);

#endif
