/* A window with an OpenGL 3.3 core context. */
#ifndef WB_VIEWER_WINDOW_H
#define WB_VIEWER_WINDOW_H

#include <SDL.h>

#include "base/error.h"

typedef struct {
    SDL_Window *handle;
    SDL_GLContext context;
} wb_gl_window;

/* Always close the window, even if this fails. */
bool wb_gl_window_open(wb_gl_window *window, int width, int height, wb_error *error);
/* Shuts SDL down too. Accepts a zeroed window. */
void wb_gl_window_close(wb_gl_window *window);

#endif
