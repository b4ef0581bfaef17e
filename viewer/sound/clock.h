/* The one clock: where in the track the listener is, from what the audio device has been given. It is a
 * plain value with no lock, and takes the wall time as an argument so that a test can drive it. All times
 * are in seconds. */
#ifndef WB_VIEWER_SOUND_CLOCK_H
#define WB_VIEWER_SOUND_CLOCK_H

#include <stdbool.h>

enum { WB_CLOCK_WINDOWS = 5 };

typedef struct {
    /* A ring with the greatest lead, of delivered time over wall time, in each recent window of wall time. */
    double leads[WB_CLOCK_WINDOWS];
    long newest_window;
    double delivered; /* the device has the track up to here */
    double time;      /* the last reading */
    double read_at;   /* its wall time */
    bool running;     /* sound has been delivered since the reset */
    bool settled;     /* the last reading followed the device, and was not held so as not to go back */
} wb_audio_clock;

/* After a seek or a pause: it stands at `time` until sound is delivered again. */
void wb_audio_clock_reset(wb_audio_clock *clock, double time);
/* From the audio callback: the device now has everything up to `delivered`. */
void wb_audio_clock_deliver(wb_audio_clock *clock, double delivered, double now);
/* `latency` is from the end of what has just been delivered to the ear. Never less than the last reading. */
double wb_audio_clock_read(wb_audio_clock *clock, double now, double latency);

#endif
