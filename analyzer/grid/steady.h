/* Finds the exact tempos behind tracked beats, in music that was made to a click. */
#ifndef WB_ANALYZER_GRID_STEADY_H
#define WB_ANALYZER_GRID_STEADY_H

#include "analyzer/grid/pulse.h"

/* Replaces tracked beats with steady grids wherever one explains them, and fills the tempo's kind, BPM
 * and stretches. The marks then run from the start of the sound to its end. */
void wb_steady_marks(const wb_pulse *pulse, wb_marks *marks, wb_tempo *tempo);

#endif
