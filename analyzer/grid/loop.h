/* A loop's end joins its start. It is unrolled into several laps, the grid is fitted to those as to any
 * track, and a lap from the middle is kept. So each beat is heard with music on both sides, even in a loop of
 * one bar. */
#ifndef WB_ANALYZER_GRID_LOOP_H
#define WB_ANALYZER_GRID_LOOP_H

#include "analyzer/beats/pulse.h"

/* A steady loop whose last bar ends further than this from the seam stumbles there. */
#define WB_SEAM_SECONDS 0.02

typedef struct {
    wb_pulse once;
    double lap_seconds;
    int count;
    WB_LIST(wb_pulse_frame) frames;
    wb_onset_list onsets;
    wb_spectrum spectrum;
} wb_laps;

/* The pulse must have its spectrum and its seam. */
wb_laps wb_unroll_loop(const wb_pulse *once, double duration);
/* It points into the laps. */
wb_pulse wb_pulse_of_laps(const wb_laps *laps);
void wb_laps_free(wb_laps *laps);

/* If the marks keep one tempo, and nearly a whole number of beats fit a lap, makes that exact and returns the
 * number. Otherwise returns 0. */
size_t wb_fit_tempo_to_loop(const wb_pulse *pulse, wb_marks *marks);

/* Leaves the marks and the doubts of one lap, timed from its start. */
void wb_take_one_lap(const wb_laps *laps, wb_marks *marks, wb_tempo *tempo);

/* A file that is padded or cut short does not last quite its beats. If the one lap's attacks show that, or
 * `told_bpm` does, its steady marks go back to the true tempo. `told_bpm` may be 0. */
void wb_undo_stretching(const wb_laps *laps, double told_bpm, wb_marks *marks);

#endif
