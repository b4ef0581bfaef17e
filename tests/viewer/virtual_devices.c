/* Preloaded into the viewer, it gives SDL virtual gamepads and dropped files, which Xvfb has not. It obeys
 * one line of the pipe that VIRTUAL_DEVICES names in each frame:
 *
 *     plug PAD      unplug PAD      button PAD NAME 0|1      axis PAD NAME VALUE      drop PATH */
#include <SDL.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PADS = 4, LINE_SIZE = 4096 };

static SDL_Joystick *pads[MOST_PADS];

static void plug(long pad) {
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1, 0);
    pads[pad] = SDL_JoystickOpen(index);
    SDL_JoystickSetVirtualAxis(pads[pad], SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
}

static void unplug(long pad) {
    for (int index = SDL_NumJoysticks() - 1; index >= 0; index--)
        if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(pads[pad]))
            SDL_JoystickDetachVirtual(index);
}

static void obey(char *line) {
    char *rest;
    const char *verb = strtok_r(line, " ", &rest);
    if (strcmp(verb, "drop") == 0) {
        static SDL_Event event = {.type = SDL_DROPFILE};
        event.drop.file = SDL_strdup(strtok_r(NULL, "\n", &rest)); /* the viewer frees it */
        SDL_PushEvent(&event);
        return;
    }
    long pad = strtol(rest, &rest, 10);
    if (strcmp(verb, "plug") == 0) {
        plug(pad);
    } else if (strcmp(verb, "unplug") == 0) {
        unplug(pad);
    } else {
        const char *name = strtok_r(NULL, " ", &rest);
        long value = strtol(rest, NULL, 10);
        if (strcmp(verb, "button") == 0)
            SDL_JoystickSetVirtualButton(pads[pad], SDL_GameControllerGetButtonFromString(name),
                                         (Uint8)value);
        else
            SDL_JoystickSetVirtualAxis(pads[pad], SDL_GameControllerGetAxisFromString(name), (Sint16)value);
    }
}

void SDL_GL_SwapWindow(SDL_Window *window) {
    static FILE *commands;
    const char *path = getenv("VIRTUAL_DEVICES");
    if (!commands && path)
        commands = fdopen(open(path, O_RDONLY | O_NONBLOCK), "r");
    if (!commands)
        abort();
    char line[LINE_SIZE];
    clearerr(commands);
    if (fgets(line, sizeof line, commands))
        obey(line);
    void (*swap)(SDL_Window *) = (void (*)(SDL_Window *))dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
    swap(window);
}
