#include "viewer/window.h"

#include "base/text.h"

bool wb_window_open(wb_window *window, bool on_screen, int width, int height, wb_error *error) {
    *window = (wb_window){0};
    if (!on_screen)
        setenv("SDL_VIDEODRIVER", "offscreen", true);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, on_screen ? "0" : "1");
    /* With no display SDL falls back to a driver that shows nothing. */
    bool started = !SDL_InitSubSystem(SDL_INIT_VIDEO);
    if (on_screen && (!started || wb_word_index(SDL_GetCurrentVideoDriver(),
                                                (const char *[]){"offscreen", "dummy", "evdev", NULL}) >= 0))
        return wb_fail(
            error,
            "there is no display to play on; \"warpbeat render\" writes a picture or a video without one");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    Uint32 flags =
        SDL_WINDOW_OPENGL | (on_screen ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : SDL_WINDOW_HIDDEN);
    return (started &&
            (window->handle = SDL_CreateWindow("Warpbeat", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                               width, height, flags)) &&
            (window->context = SDL_GL_CreateContext(window->handle))) ||
           wb_fail_as(error, WB_ERROR_SYSTEM,
                      "OpenGL 3.3 is not available (%s); install a graphics driver, or libegl-mesa0 and "
                      "libgl1-mesa-dri",
                      SDL_GetError());
}

void wb_window_close(wb_window *window) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}
