/* What the viewer remembers between runs, in $XDG_CONFIG_HOME/warpbeat/viewer.json. */
#ifndef WB_VIEWER_PLAY_PREFERENCES_H
#define WB_VIEWER_PLAY_PREFERENCES_H

#include "base/error.h"

/* The sound's delay can be set this far either way. */
#define WB_MOST_LATENCY_MS 500.0

/* In seconds; 0 if nothing is remembered. */
double wb_load_latency(void);
bool wb_save_latency(double seconds, wb_error *error);

/* WB_USUAL_SCROLL if nothing is remembered. */
int wb_load_scroll_speed(void);
bool wb_save_scroll_speed(int speed, wb_error *error);

#endif
