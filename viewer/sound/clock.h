/* The one clock: where in the track the listener is, from what the audio device has been given. It is a
 * plain value with no lock, and takes the wall time as an argument so that a test can drive it. */
#ifndef WB_VIEWER_SOUND_CLOCK_H
#define WB_VIEWER_SOUND_CLOCK_H

#include <stdbool.h>

enum { WB_CLOCK_WINDOWS = 5 };

typedef struct {
    double leads[WB_CLOCK_WINDOWS]; /* the most that delivery ran ahead of the wall, in each recent quarter
                                       second */
    long window;
    double delivered; /* seconds of the track that the device has */
    double time, read_at;
    bool running, settled;
} wb_clock;

/* After a seek or a pause: it stands at `time` until sound is delivered again. */
void wb_clock_reset(wb_clock *clock, double time);
/* From the audio callback: the device now has everything up to `delivered`. */
void wb_clock_deliver(wb_clock *clock, double delivered, double now);
/* `latency` is from the end of what has just been delivered to the ear. Never less than the last reading. */
double wb_clock_read(wb_clock *clock, double now, double latency);

#endif
