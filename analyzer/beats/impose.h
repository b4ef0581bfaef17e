/* Makes marks obey the designer's BPM and offset. */
#ifndef WB_ANALYZER_BEATS_IMPOSE_H
#define WB_ANALYZER_BEATS_IMPOSE_H

#include "analyzer/beats/pulse.h"

/* Half or double the tempo of a grid that bends keeps its bends. Any other BPM gives a steady grid, at the
 * phase that fits the pulse best. The marks may then run a beat beyond the sound. */
void wb_impose_tempo(const wb_pulse *pulse, double bpm, wb_marks *marks);
/* The two ways in which it does so. The factor is 2 or a half, and needs two marks. */
void wb_change_octave(const wb_pulse *pulse, double factor, wb_marks *marks);
void wb_lay_steady_marks(const wb_pulse *pulse, double bpm, wb_marks *marks);

/* The phase, under one period, at which a steady grid meets the most pulse. */
double wb_best_phase(const wb_pulse *pulse, double period);

/* Slides the grid until a beat falls on the offset. If that lies in silence, the grid and the pulse's span of
 * sound reach out to it. There must be a mark. */
void wb_impose_offset(wb_pulse *pulse, double offset, wb_marks *marks);

/* A beat this close to the offset is on it, whatever rounding has done. */
#define WB_ON_OFFSET_SECONDS 1e-3

#endif
