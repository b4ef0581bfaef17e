/* How fast the scenery passes. It keeps pace with the spawns that are in flight, so it rushes where they rush
 * and drifts where they drift.
 *
 * Its **travel** is how far it has come, as the seconds that would take at the level's typical speed. So
 * where all spawns fly at one speed, the travel is the clock. */
#ifndef WB_VIEWER_CONTENT_PACE_H
#define WB_VIEWER_CONTENT_PACE_H

#include "base/memory.h"
#include "level/warpbeat-level.h"

typedef struct {
    double typical_speed; /* in depths of the field a second */
    bool loops;
    double step_seconds;
    /* At each step, from the track's start to its end. Empty if the speed never changes. */
    wb_doubles travels;
} wb_pace;

wb_pace wb_measure_pace(const wb_level *level);
void wb_pace_free(wb_pace *pace);

/* In depths of the field a second. */
double wb_pace_speed(const wb_pace *pace, double clock);
/* Each is the inverse of the other. They carry on beyond both ends of the track, and round a loop. */
double wb_pace_travel(const wb_pace *pace, double clock);
double wb_pace_clock(const wb_pace *pace, double travel);

#endif
