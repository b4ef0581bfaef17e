/* Blobs: files that are named by their SHA-256, in the store's folder or in its bucket. A blob never changes,
 * so a cached one is never stale. The functions here go past the cache. */
#ifndef WB_STORE_BLOBS_H
#define WB_STORE_BLOBS_H

#include "store/handle.h"

bool wb_put_blob(wb_store *store, const char *blob, const char *path, wb_error *error);
/* The same, over whatever has that name already. */
bool wb_overwrite_blob(wb_store *store, const char *blob, const char *path, wb_error *error);
/* Fails as not found if it is not there. */
bool wb_has_blob(wb_store *store, const char *blob, wb_error *error);
bool wb_delete_blob(wb_store *store, const char *blob, wb_error *error);
bool wb_list_blobs(wb_store *store, wb_blob_visitor *visit, void *context, wb_error *error);
/* Checks its bytes against its name, and leaves a copy at `path` if that is not NULL. */
bool wb_check_blob(wb_store *store, const char *blob, const char *path, wb_error *error);

/* Fails as not found if no record names it. */
bool wb_blob_is_used(wb_store *store, const char *blob, wb_error *error);
/* Visits each blob that the records name, in order of their names. */
bool wb_each_used_blob(wb_store *store, wb_blob_visitor *visit, void *context, wb_error *error);

#endif
