/* Taking files in and letting blobs go, such that no record ever names a blob that is not there. */
#ifndef WB_STORE_HOLDS_H
#define WB_STORE_HOLDS_H

#include "store/handle.h"

/* Files that are stored as blobs, and are on their way to becoming the parts of a track or a revision. */
typedef struct {
    char holder[WB_HASH_SIZE];
    json_t *parts;     /* from each part's name to its blob */
    size_t hold_count; /* two parts with the same bytes share a hold */
} wb_staged_parts;

/* The slow half, before the transaction: the blobs are stored, and held. The files stay where they are.
 * Always call wb_end_staging, even if this fails. */
bool wb_stage_file(wb_store *store, const char *part, const char *path, const char *blob,
                   wb_staged_parts *staged, wb_error *error);
/* The same for each file of a folder. With NULL there are none. */
bool wb_stage_folder(wb_store *store, const char *folder, wb_staged_parts *staged, wb_error *error);

/* Within the transaction. A part that the owner has already stays as it is. */
bool wb_attach_parts(wb_store *store, const char *owner, const wb_staged_parts *staged, wb_error *error);
/* After the transaction. Blobs that were not attached become garbage. */
void wb_end_staging(wb_store *store, wb_staged_parts *staged, bool attached);

/* Within a transaction. Call wb_store_collect_garbage after it. The first drops all of the owner's. */
bool wb_drop_parts(wb_store *store, const char *owner, wb_error *error);
bool wb_drop_part(wb_store *store, const char *owner, const char *part, wb_error *error);

#endif
