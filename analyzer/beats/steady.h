/* Finds the exact tempos behind tracked beats, in music that was made to a click. */
#ifndef WB_ANALYZER_BEATS_STEADY_H
#define WB_ANALYZER_BEATS_STEADY_H

#include "analyzer/beats/pulse.h"

/* Replaces tracked beats with steady grids wherever one explains them, and gives each mark its stretch.
 * The marks then run from the start of the sound to its end. */
void wb_steady_marks(const wb_pulse *pulse, wb_marks *marks);

#endif
