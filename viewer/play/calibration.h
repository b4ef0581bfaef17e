/* Measuring the sound's delay from taps. The player taps along to a steady click, and
 * the median of how late the taps come is taken as the delay. */
#ifndef WB_VIEWER_PLAY_CALIBRATION_H
#define WB_VIEWER_PLAY_CALIBRATION_H

#include "viewer/play/app.h"

/* Between clicks. It is long, so that a late tap is not taken for an early one on the next click. */
#define WB_CALIBRATION_CLICK_SECONDS 0.75

/* Records a tap, whose time is on SDL's clock. The last one sets the delay and leaves the screen. */
void wb_app_tap(wb_app *app, Uint32 timestamp);

#endif
