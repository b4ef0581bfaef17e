/* Finding the steady tempo that a run of beats keeps. Each further beat narrows the range of periods that fit
 * them all, and the run ends before that range is empty. */
#ifndef WB_HOST_EXPORT_TEMPO_FIT_H
#define WB_HOST_EXPORT_TEMPO_FIT_H

#include "base/numbers.h"
#include "level/warpbeat-level.h"

/* The range to start from, in seconds a beat. */
#define WB_ANY_PERIOD ((wb_interval){-INFINITY, INFINITY})

/* Keeps the periods with which so many beats last so many seconds. If there are none, it returns false and
 * leaves the range as it was. */
bool wb_narrow_periods(wb_interval *periods, double beats, double seconds);

/* Of the periods in this range, the one that a musician would expect: the level's own tempo, or else a whole
 * number of beats a minute. */
double wb_neatest_period(const wb_level *level, wb_interval periods);

#endif
