/* The sound's delay: setting it, and measuring it from taps. The player taps along to a steady click, and
 * the median of how late the taps come is taken as the delay. */
#ifndef WB_VIEWER_PLAY_CALIBRATION_H
#define WB_VIEWER_PLAY_CALIBRATION_H

#include "viewer/play/app.h"

/* Between clicks. It is long, so that a late tap is not taken for an early one on the next click. */
#define WB_CALIBRATION_CLICK_SECONDS 0.75

/* Uses this delay from now on, and remembers it for later runs. */
void wb_app_set_latency(wb_app *app, double seconds);
/* Records a tap. The last one sets the delay and leaves the calibration screen. */
void wb_app_tap(wb_app *app, double seconds_ago);

#endif
