/* A track that is being heard: frames are pushed in, and features come out. Chunks are gathered until there
 * is one for each thread, and then extracted together. */
#ifndef WB_BINDINGS_LIBRARY_HEARING_H
#define WB_BINDINGS_LIBRARY_HEARING_H

#include "analyzer/feature_stream.h"
#include "bindings/library/intake.h"

typedef struct wb_hearing wb_hearing;

typedef struct {
    wb_layout layout;
    int threads;
    double expected_seconds; /* or 0 */
    wb_progress progress;
} wb_hearing_options;

/* It adds to `features`, which must outlive it. Returns NULL on failure. */
wb_hearing *wb_hearing_create(const wb_hearing_options *options, wb_features *features, wb_error *error);
void wb_hearing_destroy(wb_hearing *hearing);

bool wb_hearing_add(wb_hearing *hearing, wb_frames frames, wb_error *error);

/* Completes the features, and gives their track an id if it has none. Some frames must have been added. */
bool wb_hearing_finish(wb_hearing *hearing, wb_error *error);

#endif
