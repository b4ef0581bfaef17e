/* Finding an old mix's bars in a new one. */
#ifndef WB_GENERATOR_EDIT_ALIGN_H
#define WB_GENERATOR_EDIT_ALIGN_H

#include "analyzer/analysis.h"
#include "level/grid.h"

/* Old beats from `first` up to `end` are `shift` later in the new mix, and then `nudge` seconds more. */
typedef struct {
    double first, end, shift, nudge;
} wb_passage;

typedef struct {
    const wb_analysis *analysis;
    wb_grid grid;
} wb_mix_heard;

typedef WB_LIST(wb_passage) wb_passages;

/* In order in both mixes. Bars that the new mix lacks are in none. */
void wb_align_mixes(const wb_mix_heard *old, const wb_mix_heard *fresh, wb_passages *passages);

#endif
