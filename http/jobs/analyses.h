/* Which analysis a design gets. A level must keep the grid that it was shaped on when the model changes, and
 * a request names only a track and a recipe. So the analysis is a stored fact about those two, and never
 * replaced:
 *
 * - The track's part "analysis" is for a recipe with no settings. The settings are the tempo corrections, the
 * EQ and the rate of peaks.
 * - Other analyses are derived from it in two steps. The corrections give a grid, and then the EQ and the
 * rate give that analysis other peaks. So an EQ never moves a grid.
 * - An analysis that release 1 made has no melody. A third step adds one, for a recipe that listens to it.
 * - Saving a revision keeps the result of each step as a part of the track, named by the settings so far. A
 * step whose result has been kept is never done again.
 *
 * A plan tells a child the "settings", the blob to "start" from, and which steps are left: "fit_grid",
 * "find_peaks" and "find_melody" each hold the name of the part that the step makes. http/jobs/child/derive.h
 * does them. */
#ifndef WB_HTTP_JOBS_ANALYSES_H
#define WB_HTTP_JOBS_ANALYSES_H

#include "http/jobs/task.h"

/* A recipe that holds only the settings of a flattened one. The caller releases it. */
json_t *wb_analysis_settings(const json_t *flat_recipe);

/* Adds the melody to the settings, unless the track has had one from the start. */
bool wb_ask_for_melody(wb_store *store, const char *id, json_t *settings, wb_error *error);

/* Each of these adds the input ROLE.analysis to the task, and returns a plan or NULL. */

/* For an analysis that needs no step. Fails as not found if there is none. */
json_t *wb_plan_stored_analysis(wb_task *task, const char *role, const char *id, json_t *settings,
                                wb_error *error);
/* For any analysis. If steps are left, the child also needs the input ROLE.features. */
json_t *wb_plan_analysis(wb_task *task, const char *role, const char *id, json_t *settings,
                         bool analysis_is_dated, wb_error *error);

/* Fails as not found if an analysis with these settings would need a step. */
bool wb_has_stored_analysis(wb_store *store, const char *id, json_t *settings, wb_error *error);

/* Stores what the child derived by this plan, if anything, as parts of the track. */
bool wb_keep_derived_analyses(const wb_task *task, const char *id, const json_t *plan, wb_error *error);

#endif
