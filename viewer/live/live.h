/* `warpbeat play --live`: a look, or the spectrum, of a microphone or a line input. */
#ifndef WB_VIEWER_LIVE_LIVE_H
#define WB_VIEWER_LIVE_LIVE_H

#include "host/options/arguments.h"

/* The one operand, if there is one, names the device. */
bool wb_live_command(wb_arguments *arguments);

#endif
