/* A window with an OpenGL 3.3 core context, on a display or off screen. */
#ifndef WB_VIEWER_WINDOW_H
#define WB_VIEWER_WINDOW_H

#include <SDL.h>

#include "base/error.h"

typedef struct {
    SDL_Window *handle;
    SDL_GLContext context;
} wb_window;

/* Always close it, even if this fails. */
bool wb_window_open(wb_window *window, bool on_screen, int width, int height, wb_error *error);
void wb_window_close(wb_window *window);

#endif
