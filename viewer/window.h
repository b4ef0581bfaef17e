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

/* In pixels, and at least 1 by 1. */
void wb_gl_window_size(const wb_gl_window *window, int *width, int *height);
bool wb_gl_window_is_fullscreen(const wb_gl_window *window);
void wb_gl_window_set_fullscreen(const wb_gl_window *window, bool is_fullscreen);

/* Where the running mean of a frame's length starts. */
#define WB_FIRST_FRAME_SECONDS (1 / 60.0)
/* Ends a frame that began at a wall time, and adds its length, which it returns, to that mean. */
double wb_end_frame(double began, double *mean_seconds);

#endif
