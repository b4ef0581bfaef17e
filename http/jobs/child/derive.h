/* Doing the steps of a plan for an analysis. http/jobs/analyses.h explains plans. */
#ifndef WB_HTTP_JOBS_CHILD_DERIVE_H
#define WB_HTTP_JOBS_CHILD_DERIVE_H

#include "analyzer/analysis.h"

/* In the task's folder. Each file in it is named as the part that it will be. */
#define WB_DERIVED_FOLDER "derived"

/* The server's cache. A child takes the plan's result from in/ROLE.packed, what its steps start from in
 * in/ROLE.start.packed, and the beats as they were tracked, with the spectrum's ceiling, from
 * in/ROLE.beats.packed. If it has to make one, it leaves that beside in/ for the next. */
#define WB_PACKED_SUFFIX ".packed"
#define WB_PACKED_START_SUFFIX ".start.packed"
#define WB_PACKED_BEATS_SUFFIX ".beats.packed"
enum { WB_MOST_PACKED_BYTES = 1 << 30 };

static inline bool wb_plan_has_steps(const json_t *plan) {
    return json_object_get(plan, "fit_grid") || json_object_get(plan, "find_peaks") ||
           json_object_get(plan, "find_melody");
}

typedef struct {
    const char *role; /* the inputs are in/ROLE.analysis and, if there are steps, in/ROLE.features */
    const json_t *plan;
    bool keep;           /* writes each step's result into WB_DERIVED_FOLDER */
    const json_t *level; /* if it is not NULL, a grid is not fitted but taken from this */
} wb_derive_options;

/* The caller frees `analysis` on success. */
bool wb_derive_analysis(const wb_derive_options *options, wb_analysis *analysis, wb_error *error);

/* Leaves a copy for the server's cache, which is whole even if this process is killed. */
bool wb_leave_packed(const char *role, const char *suffix, const wb_buffer *packed, wb_error *error);

/* The caller frees `analysis` on success. */
bool wb_read_analysis_input(const char *path, wb_analysis *analysis, wb_error *error);

#endif
