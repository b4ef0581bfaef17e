/* The members of an open store, which only the store's own files see. */
#ifndef WB_STORE_HANDLE_H
#define WB_STORE_HANDLE_H

#include <semaphore.h>
#include <stdatomic.h>

#include "store/bytes/bucket.h"
#include "store/records/database.h"
#include "store/store.h"

struct wb_store {
    char *folder;      /* NULL if it keeps nothing on this machine */
    char *blob_folder; /* the blobs, or with a bucket the cache of them; may be NULL */
    char *scratch;     /* NULL unless it is serving */
    /* With SQLite the writer has one connection and the reader a pool, so that a read waits for no write, and
     * for no other read. */
    wb_database *writer;
    wb_database *reader;
    wb_bucket *bucket; /* may be NULL */
    bool uses_postgres;
    int scratch_lock; /* the descriptor of the lock that makes `scratch` this process's own, or -1 */
    long long cache_bytes;
    atomic_llong bytes_cached_since_trim;
    sem_t search_turns;
    atomic_bool keeps_reserve; /* only a server does; store/space.c explains it */
    atomic_llong publications; /* rises whenever this process changes what games get */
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
