/* Makes marks obey the designer's BPM and offset. */
#ifndef WB_ANALYZER_GRID_IMPOSE_H
#define WB_ANALYZER_GRID_IMPOSE_H

#include "analyzer/grid/pulse.h"

/* Half or double the tempo of a grid that bends keeps its bends. Any other BPM gives a steady grid, at the
 * phase that fits the pulse best. The marks may then run a beat beyond the sound. */
void wb_impose_tempo(const wb_pulse *pulse, double bpm, wb_marks *marks, wb_tempo *tempo);

/* Slides the grid until a beat falls on the offset. If that lies in silence, the grid and the pulse's span of
 * sound reach out to it. There must be a grid. */
void wb_impose_offset(wb_pulse *pulse, double offset, wb_marks *marks, const wb_tempo *tempo);

/* A beat this close to the offset is on it, whatever rounding has done. */
#define WB_ON_OFFSET_SECONDS 1e-3

#endif
