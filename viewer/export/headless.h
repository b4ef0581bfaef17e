/* An OpenGL 3.3 core context that needs no display. It comes straight from EGL, because some systems' SDL has
 * no driver for that. The caller draws into framebuffers of its own. */
#ifndef WB_VIEWER_EXPORT_HEADLESS_H
#define WB_VIEWER_EXPORT_HEADLESS_H

#include "base/error.h"

/* EGL's own handles. */
typedef struct {
    void *display;
    void *context;
} wb_headless_context;

/* Makes it this thread's context. */
bool wb_headless_open(wb_headless_context *headless, wb_error *error);
/* Accepts a zeroed one. */
void wb_headless_close(wb_headless_context *headless);

#endif
