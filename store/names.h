/* The index of names that searches read. Names are folded here and not in SQL, so that both databases find
 * the same ones. */
#ifndef WB_STORE_NAMES_H
#define WB_STORE_NAMES_H

#include "store/handle.h"

/* Each is called within the transaction that has changed the name. `state` has the level's "id". */
bool wb_index_track(wb_store *store, const char *id, wb_error *error);
bool wb_index_level(wb_store *store, json_t *state, wb_error *error);

/* Adds what an upgrade or a copy has left out. It writes nothing if nothing is missing. */
bool wb_index_missing_names(wb_store *store, wb_error *error);

#endif
