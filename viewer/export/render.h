/* `warpbeat render`: a picture, a video or a benchmark of a game, with no display. */
#ifndef WB_VIEWER_EXPORT_RENDER_H
#define WB_VIEWER_EXPORT_RENDER_H

#include "host/options/arguments.h"

bool wb_render_command(wb_arguments *arguments);

#endif
