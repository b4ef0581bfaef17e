#include "host/export/tempo_fit.h"

#include <assert.h>

#include "base/memory.h"
#include "level/model.h"

/* A tempo holds for as long as it keeps each beat this close. Less would write a change on more of
 * the beats. */
#define TOLERANCE_SECONDS 0.0005

bool wb_narrow_periods(wb_interval *periods, double beats, double seconds) {
    assert(beats > 0);
    double at_least = (seconds - TOLERANCE_SECONDS) / beats;
    double at_most = (seconds + TOLERANCE_SECONDS) / beats;
    if (at_least > periods->high || at_most < periods->low)
        return false;
    periods->low = fmax(periods->low, fmax(at_least, 0));
    periods->high = fmin(periods->high, at_most);
    return true;
}

double wb_neatest_period(const wb_level *level, wb_interval periods) {
    double middle = (periods.low + periods.high) / 2;
    const double tempos[] = {level->info.bpm, middle > 0 ? round(60 / middle) : 0};
    for (size_t i = 0; i < WB_COUNT(tempos); i++)
        if (tempos[i] > 0 && wb_interval_holds(periods, 60 / tempos[i]))
            return 60 / tempos[i];
    return middle;
}
