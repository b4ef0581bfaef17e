/* The members of an open store, which only the store's own files see. */
#ifndef WB_STORE_HANDLE_H
#define WB_STORE_HANDLE_H

#include <stdatomic.h>

#include "store/bytes/bucket.h"
#include "store/records/database.h"
#include "store/store.h"

struct wb_store {
    char *folder;      /* NULL if it keeps nothing on this machine */
    char *blob_folder; /* the blobs, or with a bucket the cache of them; may be NULL */
    char *scratch;     /* NULL unless it is serving */
    /* With SQLite these are two connections, so that a read never waits for a write to reach the disk. */
    wb_database *writer;
    wb_database *reader;
    wb_bucket *bucket; /* may be NULL */
    bool uses_postgres;
    int scratch_lock; /* the descriptor of the lock that makes `scratch` this process's own, or -1 */
    long long cache_bytes;
    atomic_llong bytes_cached_since_trim;
};

/* A copy of the store shares this lock, and garbage collection takes it alone. */
#define WB_BLOBS_LOCK "blobs.lock"
/* The server of an embedded store holds this one. */
#define WB_SERVE_LOCK "serve.lock"

/* Takes a lock file in the store's folder with flock's `operation`. Returns its descriptor, or -1. */
int wb_take_lock_file(const wb_store *store, const char *name, int operation);
/* Accepts -1. */
void wb_release_lock_file(int descriptor);

#endif
