/* What the store's other files need of levels. */
#ifndef WB_STORE_LEVELS_H
#define WB_STORE_LEVELS_H

#include "store/handle.h"

#define WB_NO_REVISION "there is no such level or revision"

/* Begins a transaction, which the caller always ends. Returns the level's state if it is as the writer
 * expects. */
json_t *wb_begin_level_change(wb_store *store, const wb_level_change *change, wb_error *error);

#endif
