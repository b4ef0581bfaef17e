/* From a loaded track to what a musician is told of it. */
#ifndef WB_HOST_PIPELINE_MIX_H
#define WB_HOST_PIPELINE_MIX_H

#include "analyzer/mix/meters.h"
#include "host/pipeline/pipeline.h"

/* A track that stands in for the even slope. */
typedef struct {
    wb_track track;
    double levels[WB_MIX_BANDS];
} wb_reference;

/* From a track, or its saved analysis. */
bool wb_load_reference(const char *path, const wb_request *request, wb_reference *reference, wb_error *error);
/* `path` is what the analysis came from, for an error. */
bool wb_apply_reference(const wb_reference *reference, const char *path, wb_analysis *analysis,
                        wb_error *error);

/* Reads the track's audio once more, with the request's limits and its progress. The caller frees `meters` on
 * success. */
bool wb_meter_track(const char *path, const wb_request *request, wb_meters *meters, wb_error *error);

#endif
