/* What the store's own files share. */
#ifndef WB_STORE_INSIDE_H
#define WB_STORE_INSIDE_H

#include "base/json_write.h"
#include "store/database.h"
#include "store/store.h"

struct wb_store {
    char *folder;
    wb_database *writer, *reader; /* a read never waits for a write to reach the disk */
    int serving;                  /* the lock that keeps other servers out, or -1 */
};

/* The caller frees it. */
char *wb_blob_path(const char *folder, const char *blob);

/* Hashes the folder's files and makes them durable: slow work that comes before a transaction. Returns
 * an object from each name to its hash. */
json_t *wb_seal_files(const char *folder, wb_error *error);
bool wb_sync_file(const char *path, wb_error *error);

/* Within a transaction, which is what keeps a blob from being collected before its use is recorded. */
bool wb_adopt_file(wb_store *store, const char *owner, const char *part, const char *path, const char *blob,
                   wb_error *error);
bool wb_adopt_files(wb_store *store, const char *owner, const char *folder, json_t *sealed, wb_error *error);

/* Removes those of these rows' blobs that nothing uses. Releases the rows. */
void wb_collect_blobs(wb_store *store, json_t *rows);
/* The same for every blob on the disk. */
void wb_collect_all_blobs(wb_store *store);

/* Takes a lock file of the store with flock's `operation`. Returns its descriptor, or -1. */
int wb_lock_store(const wb_store *store, const char *name, int operation);

/* The parameters of a query that lists a page, or that finds one key. */
json_t *wb_page_values(wb_page page);
json_t *wb_key_values(const char *key);

/* Fails as stale if `newest` is not what the writer expected. */
bool wb_check_expected(long long newest, long long expected, wb_error *error);

#endif
