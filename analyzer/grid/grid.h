/* From the pulse and the designer's corrections to tempo, beats and bars. */
#ifndef WB_ANALYZER_GRID_GRID_H
#define WB_ANALYZER_GRID_GRID_H

#include "analyzer/beats/pulse.h"

/* Fills the analysis's tempo, beats and bars, which must be empty, and warns of a missing pulse and of
 * doubts. It reads the track and the corrections.
 *
 * `heard` may be NULL. It keeps the beats as they were tracked, which no correction but a loop changes: an
 * empty list is filled, and a full one saves the tracking. */
void wb_fit_grid(const wb_pulse *pulse, wb_marks *heard, wb_analysis *analysis);

/* The same without the audio, from a stand-in pulse and the grid that the analysis had, which `old` holds
 * with its corrections. The analysis's changes start with those. */
void wb_correct_grid(const wb_pulse *pulse, const wb_analysis *old, wb_analysis *analysis);

#endif
