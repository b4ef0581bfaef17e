/* Callbacks come late and in bursts, but never before the device has room. So the greatest recent lead of
 * delivered time over wall time shows where the device really is. The clock runs at the wall's pace and slews
 * toward that, so that the picture moves smoothly. */
#include "viewer/sound/clock.h"

#include <assert.h>

#include "base/numbers.h"

/* The windows together last long enough to hold a prompt callback, and are short enough to follow drift. */
#define WINDOW_SECONDS 0.25
#define SLEW_SECONDS 0.15    /* the time constant of a correction */
#define MOST_SLEW_SHARE 0.08 /* a correction changes the clock's pace by no more than this */
#define JUMP_SECONDS 0.1     /* a clock that is further behind than this catches up at once */
#define STALL_SECONDS 0.1    /* it stops this far past the delivered time, so the game waits for a device */

void wb_audio_clock_reset(wb_audio_clock *clock, double time) {
    *clock = (wb_audio_clock){.time = time, .delivered = time};
}

void wb_audio_clock_deliver(wb_audio_clock *clock, double delivered, double now) {
    assert(now >= 0);
    long window = (long)(now / WINDOW_SECONDS);
    long new_windows = WB_CLOCK_WINDOWS;
    if (clock->running)
        new_windows = WB_MIN(window - clock->newest_window, WB_CLOCK_WINDOWS);
    for (long i = 0; i < new_windows; i++)
        clock->leads[(window + WB_CLOCK_WINDOWS - i) % WB_CLOCK_WINDOWS] = -INFINITY;

    double *lead = &clock->leads[window % WB_CLOCK_WINDOWS];
    *lead = fmax(*lead, delivered - now);
    clock->newest_window = window;
    clock->delivered = delivered;
    clock->running = true;
}

static double greatest_lead(const wb_audio_clock *clock) {
    double lead = -INFINITY;
    for (int i = 0; i < WB_CLOCK_WINDOWS; i++)
        lead = fmax(lead, clock->leads[i]);
    return lead;
}

double wb_audio_clock_read(wb_audio_clock *clock, double now, double latency) {
    if (!clock->running)
        return clock->time;
    double elapsed = now - clock->read_at;
    double predicted = clock->time + elapsed;
    double target = now + greatest_lead(clock) - latency;
    double error = target - predicted;

    double next = target;
    if (clock->settled && fabs(error) < JUMP_SECONDS) {
        double correction = error * fmin(elapsed / SLEW_SECONDS, 1);
        double most_correction = MOST_SLEW_SHARE * elapsed;
        next = predicted + wb_clamp(correction, -most_correction, most_correction);
    }
    double latest = clock->delivered - fmin(latency, 0) + STALL_SECONDS;
    next = fmin(next, latest);

    clock->settled = next >= clock->time;
    clock->read_at = now;
    clock->time = fmax(clock->time, next);
    return clock->time;
}
