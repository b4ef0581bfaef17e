/* A stretch is a run of marks with one tempo. */
#ifndef WB_ANALYZER_BEATS_STRETCHES_H
#define WB_ANALYZER_BEATS_STRETCHES_H

#include "analyzer/beats/pulse.h"

/* The index after the last mark of the stretch that starts at `first`. */
size_t wb_stretch_end(const wb_marks *marks, size_t first);

/* Of the longest stretch, or 0 if there are no marks. */
double wb_main_bpm(const wb_marks *marks);
wb_grid_kind wb_kind_of_marks(const wb_marks *marks);

/* Sets the tempo's kind, BPM and stretches. */
void wb_describe_stretches(const wb_marks *marks, wb_tempo *tempo);

/* The beats of a finished analysis. */
void wb_marks_from_analysis(const wb_analysis *analysis, wb_marks *marks);

/* Keeps the marks from just before `start` up to `end`. */
void wb_trim_marks(wb_marks *marks, double start, double end);

#endif
