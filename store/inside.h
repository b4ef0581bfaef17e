/* What the store's own files share. */
#ifndef WB_STORE_INSIDE_H
#define WB_STORE_INSIDE_H

#include <stdatomic.h>

#include "base/json_write.h"
#include "store/bytes/bucket.h"
#include "store/records/database.h"
#include "store/store.h"

struct wb_store {
    char *folder;  /* NULL if it keeps nothing on this machine */
    char *files;   /* the blobs, or with a bucket the cache of them; may be NULL */
    char *scratch; /* NULL unless it is serving */
    wb_database *writer,
        *reader;       /* in SQLite two, so that a read never waits for a write to reach the disk */
    wb_bucket *bucket; /* may be NULL */
    bool shared;       /* the records are in PostgreSQL */
    int serving;       /* the lock that makes `scratch` this process's own, or -1 */
    long long cache_bytes;
    atomic_llong newly_cached;
};

/* Takes a lock file in the store's folder with flock's `operation`. Returns its descriptor, or -1. */
int wb_lock_store(const wb_store *store, const char *name, int operation);

/* These go past any cache. */
bool wb_put_blob(wb_store *store, const char *blob, const char *path, wb_error *error);
/* Fails as not found if it is not there. */
bool wb_has_blob(wb_store *store, const char *blob, wb_error *error);
bool wb_delete_blob(wb_store *store, const char *blob, wb_error *error);
bool wb_list_blobs(wb_store *store, wb_blob_visitor *visit, void *context, wb_error *error);
/* Checks its bytes against its name, and leaves a copy at `path` if that is not NULL. */
bool wb_check_blob(wb_store *store, const char *blob, const char *path, wb_error *error);

/* Fails as not found if no record names it. */
bool wb_blob_is_used(wb_store *store, const char *blob, wb_error *error);
/* Each blob that the records name. */
bool wb_each_used_blob(wb_store *store, wb_blob_visitor *visit, void *context, wb_error *error);

/* The parameters of a query that lists a page, or that finds one key. */
json_t *wb_page_values(wb_page page);
json_t *wb_key_values(const char *key);

/* Fails as stale if `newest` is not what the writer expected. */
bool wb_check_expected(long long newest, long long expected, wb_error *error);

/* 256 random bits, as hexadecimal. */
void wb_random_name(char name[WB_HASH_SIZE]);

#endif
