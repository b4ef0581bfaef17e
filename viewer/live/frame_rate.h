/* The live listener takes one step, called a frame, for each hundredth of a second of input. */
#ifndef WB_VIEWER_LIVE_FRAME_RATE_H
#define WB_VIEWER_LIVE_FRAME_RATE_H

#include <math.h>

#include "analyzer/signal/rates.h"

#define WB_FRAME_SECONDS (1.0 / WB_FRAME_RATE)

/* One frame of a running mean that forgets with this time constant. */
static inline double wb_follow(double mean, double value, double seconds) {
    return mean + (value - mean) * WB_FRAME_SECONDS / seconds;
}

/* Silence is -120 dB, which is the floor of the spectrum too. */
static inline double wb_power_decibels(double power) {
    return 10 * log10(power + 1e-12);
}

#endif
