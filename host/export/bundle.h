/* A folder that a game ships: for each level its timelines, audio and spectrogram, and an index with their
 * hashes, as schemas/bundle.schema.json describes. */
#ifndef WB_HOST_EXPORT_BUNDLE_H
#define WB_HOST_EXPORT_BUNDLE_H

#include "host/pipeline/batch.h"

/* Adds a track, a folder of them, a level's URL, or a service's URL for all that it has published. */
bool wb_bundle_add(wb_batch *batch, const char *source, wb_error *error);

/* Levels that the folder already holds stay, unless one of the batch takes their name. */
bool wb_write_bundle(wb_batch *batch, wb_error *error);

#endif
