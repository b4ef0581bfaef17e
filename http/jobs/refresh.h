/* Refreshing a track whose features are stale, because this build has another format or model. The upload is
 * heard again, and the new features replace the old. No analysis changes; http/jobs/analyses.h says why.
 *
 * Idle workers look for such tracks, and a request that needs features does not wait for them to get there. A
 * lease lets only one of them work on a track. The track's record changes last, so work that is cut off is
 * taken up again. */
#ifndef WB_HTTP_JOBS_REFRESH_H
#define WB_HTTP_JOBS_REFRESH_H

#include "http/jobs/task.h"
#include "http/service.h"

/* For a worker. A track that cannot be refreshed counts as done. Fails as not found if none is stale. */
bool wb_refresh_next_track(wb_service *service, wb_error *error);

/* For a request: adds the input ROLE.features to the task. If they are stale, it first refreshes the track,
 * or waits while someone else does. Fails as a conflict if that cannot be done. */
bool wb_add_current_features(wb_service *service, wb_task *task, const char *role, const char *id,
                             bool *analysis_is_dated, wb_error *error);

#endif
