#include "viewer/play/key_timer.h"

#include <SDL_syswm.h>

#include "host/system/process.h"

/* A server on this machine counts milliseconds of the monotonic clock, as we do. A stamp that seems older
 * than this is from some other clock, such as a remote server's. */
enum { OLDEST_MILLISECONDS = 10000 };

void wb_key_timer_start(void) {
    SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
}

void wb_key_timer_see(wb_key_timer *timer, const SDL_SysWMEvent *event) {
    timer->has_time = false;
#ifdef SDL_VIDEO_DRIVER_X11
    if (event->msg->subsystem != SDL_SYSWM_X11)
        return;
    const XEvent *native = &event->msg->msg.x11.event;
    if (native->type != KeyPress && native->type != KeyRelease)
        return;
    /* Both wrap round at 32 bits. */
    Uint32 now = (Uint32)(uint64_t)(wb_now() * 1e3);
    Uint32 age = now - (Uint32)native->xkey.time;
    timer->has_time = age < OLDEST_MILLISECONDS;
    timer->ticks = SDL_GetTicks() - age;
#else
    (void)event;
#endif
}

Uint32 wb_key_timer_take(wb_key_timer *timer, const SDL_KeyboardEvent *event) {
    Uint32 ticks = timer->has_time ? timer->ticks : event->timestamp;
    timer->has_time = false;
    return ticks;
}
