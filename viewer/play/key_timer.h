/* When a key really went down or up. SDL stamps an event when it fetches it, which is once a frame. An X
 * server stamps it as it happens, and SDL passes on the server's event just before its own. */
#ifndef WB_VIEWER_PLAY_KEY_TIMER_H
#define WB_VIEWER_PLAY_KEY_TIMER_H

#include <SDL.h>
#include <stdbool.h>

typedef struct {
    bool has_time; /* the window system's last event was a key's, which has not been taken */
    Uint32 ticks;
} wb_key_timer;

/* Asks SDL for the window system's events. */
void wb_key_timer_start(void);
void wb_key_timer_see(wb_key_timer *timer, const SDL_SysWMEvent *event);
/* The time of a key event, on the clock of SDL_GetTicks. Call it for every one. */
Uint32 wb_key_timer_take(wb_key_timer *timer, const SDL_KeyboardEvent *event);

#endif
