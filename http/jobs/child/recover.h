/* Recovering the analysis that a level with corrections was made from, when neither it nor its model is left.
 *
 * Corrections change only the grid and the form, so all else is as in the track's uncorrected analysis. The
 * level holds the beats, the tempo and the sections. The generator reads two more things: which bars repeat,
 * which is found again from the spectrum and so does not depend on the model; and the kind of grid, which the
 * beats show. Only the grid's confidence is lost, and only if the features no longer give its beats. */
#ifndef WB_HTTP_JOBS_CHILD_RECOVER_H
#define WB_HTTP_JOBS_CHILD_RECOVER_H

#include "analyzer/features.h"

/* `analysis` is the uncorrected one, and gets the level's grid and form. The caller frees it either way. */
bool wb_recover_grid(wb_analysis *analysis, const wb_features *features, const json_t *level,
                     const wb_corrections *corrections, wb_error *error);

#endif
