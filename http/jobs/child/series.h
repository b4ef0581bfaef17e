/* A level's series are its drums, intensity and envelopes. They are a third of its text, and hardly any
 * change to a design alters them, so an editor that has them need not be sent them again. */
#ifndef WB_HTTP_JOBS_CHILD_SERIES_H
#define WB_HTTP_JOBS_CHILD_SERIES_H

#include "base/hash.h"
#include "level/model.h"

void wb_hash_series(const wb_level *level, char hash[WB_HASH_SIZE]);

/* A copy whose series are empty. It shares all else with the level, and so is not freed. */
wb_level wb_without_series(const wb_level *level);

#endif
