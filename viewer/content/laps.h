/* A level that loops is played on a clock that runs on from lap to lap. These turn that clock into the
 * track's time. In any other level the two are the same. */
#ifndef WB_VIEWER_CONTENT_LAPS_H
#define WB_VIEWER_CONTENT_LAPS_H

#include <math.h>

#include "level/warpbeat-level.h"

/* The first lap is 0. */
static inline double wb_lap_number(const wb_level *level, double clock) {
    const wb_level_info *info = wb_level_about(level);
    return info->loops ? floor(clock / info->duration) : 0;
}

static inline double wb_time_in_lap(const wb_level *level, double clock) {
    return clock - wb_lap_number(level, clock) * wb_level_about(level)->duration;
}

/* Counts on across the seam a measure that grows through the track, such as its beats. A lap adds a
 * whole number, so that every lap has its lines on the music. */
static inline double wb_count_over_laps(const wb_level *level, double clock,
                                        double (*count)(const wb_level *level, double time)) {
    double laps = wb_lap_number(level, clock);
    double in_lap = count(level, wb_time_in_lap(level, clock));
    if (laps == 0)
        return in_lap;
    double whole_lap = count(level, wb_level_about(level)->duration) - count(level, 0);
    return laps * round(whole_lap) + in_lap;
}

#endif
