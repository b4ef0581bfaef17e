/* Automatic gain, which brings a live input to about the level of a mastered track. */
#ifndef WB_VIEWER_LIVE_GAIN_H
#define WB_VIEWER_LIVE_GAIN_H

#include <stdbool.h>

/* Where it puts the loud moments, as a mean square in decibels. */
#define WB_GAIN_TARGET_DB (-11.0)

typedef struct {
    double power;    /* the input's mean square, over the last moment */
    double loud_db;  /* the same in its loud moments */
    double decibels; /* the gain */
} wb_gain;

wb_gain wb_gain_start(void);
/* Takes a frame's mean square. The gain rises only while something is being played, and otherwise sinks to
 * none, so that hiss and hum stay as faint as they are. */
void wb_gain_step(wb_gain *gain, double power, bool is_playing);

#endif
