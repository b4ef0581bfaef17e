/* `warpbeat looks`: lists the built-in looks, prints one, or checks a file. It needs no OpenGL. */
#ifndef WB_VIEWER_LOOKS_COMMAND_H
#define WB_VIEWER_LOOKS_COMMAND_H

#include "host/options/arguments.h"

bool wb_looks_command(wb_arguments *arguments);

#endif
