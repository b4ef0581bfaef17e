/* The reserve: a file that only takes up room, so that an embedded store can still delete when its disk is
 * full. */
#ifndef WB_STORE_SPACE_H
#define WB_STORE_SPACE_H

#include "store/handle.h"

/* Takes back what deleting has been given. Fails as full if it cannot, and then nothing new may be stored. */
bool wb_fill_reserve(wb_store *store, wb_error *error);
/* SQLite makes files of its own when it opens a database, so on a full disk this frees a part of the reserve.
 */
void wb_make_room_to_open(wb_store *store);

#endif
