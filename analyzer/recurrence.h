/* Rhythms repeat, so a faint sound is likelier to be real if one comes a beat or a bar before and after it.
 * This needs no grid, and so no correction to the grid moves an onset. */
#ifndef WB_ANALYZER_RECURRENCE_H
#define WB_ANALYZER_RECURRENCE_H

#include "analyzer/features.h"

/* For each frame, the mean chance of an onset at the distances after which its passage repeats best. The
 * caller frees them. */
float *wb_measure_recurrence(const wb_features *features);

#endif
