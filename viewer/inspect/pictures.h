/* Captured buffers become pictures that a person can read. This needs no OpenGL, so any thread may do it. */
#ifndef WB_VIEWER_INSPECT_PICTURES_H
#define WB_VIEWER_INSPECT_PICTURES_H

#include <jansson.h>

#include "viewer/inspect/capture.h"

/* {"buffers": [{"name", "width", "height", "png"}]}, with each PNG in base 64. Returns NULL on failure. */
json_t *wb_pictures_json(const wb_captures *captures, wb_error *error);

#endif
