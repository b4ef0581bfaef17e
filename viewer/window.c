#include "viewer/window.h"

#include "base/numbers.h"
#include "base/text.h"
#include "host/system/process.h"

/* A quicker frame is followed by a sleep, so that without vsync the rest of the machine still gets a turn. */
#define SHORTEST_FRAME_SECONDS 0.002
/* Each frame has this weight in the mean, so that the frame rate is steady enough to read. */
#define FRAME_MEAN_WEIGHT 0.05

/* With no display SDL falls back to one of these, which show nothing. */
static const char *const invisible_drivers[] = {"offscreen", "dummy", "evdev", NULL};

static bool fail_no_opengl(wb_error *error) {
    return wb_fail_as(error, WB_ERROR_SYSTEM,
                      "OpenGL 3.3 is not available (%s); install a graphics driver, or libegl-mesa0 and "
                      "libgl1-mesa-dri",
                      SDL_GetError());
}

static bool create_window(wb_gl_window *window, int width, int height, wb_error *error) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); /* the scene has a depth buffer of its own */
    window->handle =
        SDL_CreateWindow("Warpbeat", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->handle)
        return fail_no_opengl(error);
    window->context = SDL_GL_CreateContext(window->handle);
    if (!window->context)
        return fail_no_opengl(error);
    return true;
}

bool wb_gl_window_open(wb_gl_window *window, int width, int height, wb_error *error) {
    *window = (wb_gl_window){0};
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "0"); /* Ctrl-C arrives as SDL_QUIT */
    bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!started || wb_word_index(SDL_GetCurrentVideoDriver(), invisible_drivers) >= 0)
        return wb_fail(
            error,
            "there is no display to play on; \"warpbeat render\" writes a picture or a video without one");
    return create_window(window, width, height, error);
}

void wb_gl_window_close(wb_gl_window *window) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

void wb_gl_window_size(const wb_gl_window *window, int *width, int *height) {
    SDL_GL_GetDrawableSize(window->handle, width, height);
    *width = WB_MAX(*width, 1);
    *height = WB_MAX(*height, 1);
}

bool wb_gl_window_is_fullscreen(const wb_gl_window *window) {
    return (SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN) != 0;
}

void wb_gl_window_set_fullscreen(const wb_gl_window *window, bool is_fullscreen) {
    SDL_SetWindowFullscreen(window->handle, is_fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

double wb_end_frame(double began, double *mean_seconds) {
    if (wb_now() - began < SHORTEST_FRAME_SECONDS)
        SDL_Delay(1);
    double seconds = wb_now() - began;
    *mean_seconds = wb_mix(*mean_seconds, seconds, FRAME_MEAN_WEIGHT);
    return seconds;
}
