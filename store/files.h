/* Which revisions use which MIDI files and scripts. A file that one uses cannot be deleted. */
#ifndef WB_STORE_FILES_H
#define WB_STORE_FILES_H

#include "store/handle.h"

/* Within the transaction that adds the revision: keeps its files from being deleted meanwhile. */
bool wb_hold_attachments(wb_store *store, const json_t *draft, wb_error *error);

/* Revisions from before version 4 of the store do not say. This reads the recipe of each, once. */
bool wb_note_older_attachments(wb_store *store, wb_error *error);

#endif
