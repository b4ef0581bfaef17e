/* A name for the format and the model of this build's features, so that records can say which tracks are
 * stale without their files being fetched. */
#ifndef WB_HTTP_JOBS_FEATURES_VERSION_H
#define WB_HTTP_JOBS_FEATURES_VERSION_H

#include "base/error.h"
#include "base/hash.h"

bool wb_features_version(char version[WB_HASH_SIZE], wb_error *error);

#endif
