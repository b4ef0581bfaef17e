/* What the viewer remembers between runs, in $XDG_CONFIG_HOME/warpbeat/viewer.json. */
#ifndef WB_VIEWER_PLAY_PREFERENCES_H
#define WB_VIEWER_PLAY_PREFERENCES_H

#include "base/error.h"

/* Seconds; 0 if nothing is remembered. */
double wb_remembered_latency(void);
bool wb_remember_latency(double seconds, wb_error *error);

#endif
