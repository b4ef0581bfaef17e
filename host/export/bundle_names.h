/* The names that levels get in a bundle. A game may be loading a name, so it stays with its track's file. */
#ifndef WB_HOST_EXPORT_BUNDLE_NAMES_H
#define WB_HOST_EXPORT_BUNDLE_NAMES_H

#include "host/export/index.h"
#include "host/pipeline/batch.h"

/* An item's name becomes its `file_name`, if its level gets another. */
void wb_name_bundled_levels(wb_batch *batch, const wb_bundle_index *index);

#endif
