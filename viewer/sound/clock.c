/* Callbacks come late and in bursts, but never before the device has room. So the upper edge of delivery
 * against the wall is the device's own pace, and the clock slews toward that. */
#include "viewer/sound/clock.h"

#include "base/numbers.h"

#define WINDOW_SECONDS 0.25
#define SLEW_SECONDS 0.15 /* the time constant of a correction */
#define MOST_SLEW 0.08    /* of real time */
#define JUMP_SECONDS 0.1  /* a clock that is further behind than this catches up at once */

void wb_clock_reset(wb_clock *clock, double time) {
    *clock = (wb_clock){.time = time, .delivered = time};
}

void wb_clock_deliver(wb_clock *clock, double delivered, double now) {
    long window = (long)(now / WINDOW_SECONDS);
    long stale = clock->running ? WB_MIN(window - clock->window, WB_CLOCK_WINDOWS) : WB_CLOCK_WINDOWS;
    for (long i = 0; i < stale; i++)
        clock->leads[(window + WB_CLOCK_WINDOWS - i) % WB_CLOCK_WINDOWS] = -INFINITY;
    double *lead = &clock->leads[window % WB_CLOCK_WINDOWS];
    *lead = fmax(*lead, delivered - now);
    clock->window = window, clock->delivered = delivered, clock->running = true;
}

double wb_clock_read(wb_clock *clock, double now, double latency) {
    if (!clock->running)
        return clock->time;
    double lead = -INFINITY, elapsed = now - clock->read_at;
    for (int i = 0; i < WB_CLOCK_WINDOWS; i++)
        lead = fmax(lead, clock->leads[i]);
    double target = now + lead - latency, error = target - (clock->time + elapsed), next = target;
    if (clock->settled && fabs(error) < JUMP_SECONDS)
        next = clock->time + elapsed +
               wb_clamp(error * fmin(elapsed / SLEW_SECONDS, 1), -MOST_SLEW * elapsed, MOST_SLEW * elapsed);
    next = fmin(next,
                clock->delivered - fmin(latency, 0) + JUMP_SECONDS); /* a device that stalls stops the game */
    clock->settled = next >= clock->time, clock->read_at = now;
    return clock->time = fmax(clock->time, next);
}
