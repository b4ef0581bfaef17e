/* Noticing that the sound device has gone, and taking up another. */
#ifndef WB_VIEWER_PLAY_SOUND_DEVICE_H
#define WB_VIEWER_PLAY_SOUND_DEVICE_H

#include "viewer/play/app.h"

/* Says so if there is none as the viewer starts. */
void wb_app_warn_of_silence(wb_app *app);
/* Call it before every frame. */
void wb_app_watch_sound_device(wb_app *app);
/* For when the system says that there is a new one. */
void wb_app_expect_sound_device(wb_app *app);

#endif
