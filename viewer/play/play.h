/* `warpbeat play`: starting up, the main loop, and shutting down. */
#ifndef WB_VIEWER_PLAY_PLAY_H
#define WB_VIEWER_PLAY_PLAY_H

#include "host/options/arguments.h"

bool wb_play_command(wb_arguments *arguments);

#endif
