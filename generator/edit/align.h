/* Finding an old mix's bars in a new one, which may be at another tempo. */
#ifndef WB_GENERATOR_EDIT_ALIGN_H
#define WB_GENERATOR_EDIT_ALIGN_H

#include "analyzer/analysis.h"
#include "level/grid.h"

/* One mix of a track, with the grid of its analysis. */
typedef struct {
    const wb_analysis *analysis;
    wb_grid grid;
} wb_analysed_mix;

/* Beats of the old mix that the new mix has too, one after another. */
typedef struct {
    double first_beat;    /* on the old grid */
    double end_beat;      /* the first that is past the span */
    double shift_beats;   /* add this to get a beat of the new grid */
    double shift_seconds; /* and then this to its time; 0 if both mixes have a pulse */
    bool is_by_clock;     /* the grids play no part: add `shift_seconds` to the old time */
} wb_matched_span;

typedef WB_LIST(wb_matched_span) wb_matched_spans;

/* The spans are in order in both mixes. Bars that the new mix lacks are in none. The caller clears
 * the list. */
wb_matched_spans wb_align_mixes(const wb_analysed_mix *old_mix, const wb_analysed_mix *new_mix);

#endif
