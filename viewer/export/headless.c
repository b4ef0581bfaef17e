#include "viewer/export/headless.h"

#include <epoxy/egl.h>

enum { MOST_DEVICES = 16 };

/* Returns NULL if the device has none to give. */
static EGLContext create_context(EGLDisplay display) {
    /* clang-format off */
    static const EGLint config_attributes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                                               EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                               EGL_NONE};
    static const EGLint context_attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3,
                                                EGL_CONTEXT_MINOR_VERSION, 3,
                                                EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                EGL_NONE};
    /* clang-format on */
    EGLConfig config;
    EGLint config_count = 0;
    eglChooseConfig(display, config_attributes, &config, 1, &config_count);
    if (config_count == 0 || !eglBindAPI(EGL_OPENGL_API))
        return NULL;
    return eglCreateContext(display, config, EGL_NO_CONTEXT, context_attributes);
}

static bool open_on_device(wb_headless_context *headless, EGLDeviceEXT device) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(display, NULL, NULL))
        return false;
    *headless = (wb_headless_context){.display = display, .context = create_context(display)};
    if (headless->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context))
        return true;
    wb_headless_close(headless);
    return false;
}

/* Graphics cards come first in the list, and Mesa's software renderer last. */
bool wb_headless_open(wb_headless_context *headless, wb_error *error) {
    *headless = (wb_headless_context){0};
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint device_count = 0;
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MOST_DEVICES, devices, &device_count);
    for (EGLint i = 0; i < device_count; i++)
        if (open_on_device(headless, devices[i]))
            return true;
    return wb_fail_as(error, WB_ERROR_SYSTEM,
                      "OpenGL 3.3 is not available; install a graphics driver, or libegl-mesa0 and "
                      "libgl1-mesa-dri");
}

void wb_headless_close(wb_headless_context *headless) {
    if (!headless->display)
        return;
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(headless->display); /* which destroys the context */
    *headless = (wb_headless_context){0};
}
