/* The second step of analysis: features and the designer's corrections become an analysis. */
#ifndef WB_ANALYZER_ANALYZE_H
#define WB_ANALYZER_ANALYZE_H

#include "analyzer/beats/pulse.h"
#include "analyzer/corrections.h"
#include "analyzer/features.h"
#include "analyzer/peaks.h"
#include "base/progress.h"

typedef struct {
    wb_peak_options peaks;
    wb_corrections corrections;
    const wb_network *network; /* NULL for the built-in one */
    int threads;
    wb_progress progress; /* called between stages, on the calling thread */
} wb_analyze_options;

wb_analyze_options wb_analyze_defaults(void);

/* Fails only for corrections that cannot hold, or if the progress cancels. The caller frees `analysis` on
 * success. */
bool wb_analyze(const wb_features *features, const wb_analyze_options *options, wb_analysis *analysis,
                wb_error *error);

/* Gives an analysis of these features the grid and sections that wb_analyze would with these corrections. It
 * keeps all that does not depend on the grid, which is most of the work. `heard` starts empty, and saves more
 * in each later call for the track. The caller clears it. */
bool wb_refit_grid(const wb_features *features, const wb_corrections *corrections, int threads,
                   wb_marks *heard, wb_analysis *analysis, wb_error *error);

/* Applies corrections to an analysis whose features are gone, by fitting a new grid to its onsets and old
 * beats. They add to those it was made with. Sections and repeats keep their times, on the new bars. */
bool wb_regrid(wb_analysis *analysis, const wb_corrections *corrections, wb_error *error);

#endif
