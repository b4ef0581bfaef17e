/* Opening and closing a store. */
#include <assert.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/system/file.h"
#include "store/blobs.h"
#include "store/names.h"
#include "store/parameters.h"
#include "store/random_name.h"
#include "store/space.h"

enum {
    /* A server that was just killed may take a moment to let go of its lock, so the next waits for a second.
     */
    LOCK_TRIES = 40,
    LOCK_PAUSE_MICROSECONDS = 25000,
    /* That share one folder. It only bounds the search for a free lock. */
    MOST_PROCESSES = 1024,
    /* More than one, so that a single lost file does not stop the server; few, so that it starts promptly. */
    SAMPLED_BLOBS = 3,
    /* Reads are short and need only the processor, so more would seldom be in use together. */
    SQLITE_READERS = 8,
    SEARCHES_AT_ONCE = 2,
};

static bool may_create(wb_store_use use) {
    return use == WB_STORE_CREATE || use == WB_STORE_SERVE;
}

static bool upgrade(wb_store *store, wb_error *error) {
    if (!wb_database_is_outdated(store->writer))
        return true;
    if (!wb_migrate(store->writer, error))
        return false;
    fputs("warpbeat: the store has been upgraded, and older builds will no longer open it\n", stderr);
    return true;
}

/* A server of this build would have upgraded its store, so one that holds the lock is older, and would break.
 * PostgreSQL's servers hold no lock that others can see. */
static bool upgrade_unless_served(wb_store *store, wb_error *error) {
    if (store->uses_postgres || !wb_database_is_outdated(store->writer))
        return upgrade(store, error);
    int lock = wb_take_lock_file(store, WB_SERVE_LOCK, LOCK_EX | LOCK_NB);
    if (lock < 0)
        return wb_fail(error,
                       "%s: an older build is serving it, and this one must upgrade it first; stop that "
                       "server, or use its build. Nothing was changed",
                       store->folder);
    bool ok = upgrade(store, error);
    wb_release_lock_file(lock);
    return ok;
}

/* Sets the store's scratch folder if the lock for it is free. */
static void try_scratch_slot(wb_store *store, int slot) {
    char *suffix = slot == 0 ? wb_copy_text("") : wb_format("-%d", slot);
    char *lock_name = slot == 0 ? wb_copy_text(WB_SERVE_LOCK) : wb_format("serve%s.lock", suffix);
    store->scratch_lock = wb_take_lock_file(store, lock_name, LOCK_EX | LOCK_NB);
    if (store->scratch_lock >= 0)
        store->scratch = wb_format("%s/scratch%s", store->folder, suffix);
    free(suffix);
    free(lock_name);
}

/* Processes that share a database and a folder each take the first scratch folder that is free. With SQLite
 * there is one server, and so one folder. */
static bool take_scratch(wb_store *store, wb_error *error) {
    try_scratch_slot(store, 0);
    if (store->uses_postgres) {
        for (int slot = 1; !store->scratch && slot < MOST_PROCESSES; slot++)
            try_scratch_slot(store, slot);
    } else {
        for (int tries = 1; !store->scratch && tries < LOCK_TRIES; tries++) {
            usleep(LOCK_PAUSE_MICROSECONDS);
            try_scratch_slot(store, 0);
        }
    }
    if (store->scratch) {
        wb_remove_tree(store->scratch);
        return wb_make_folders(store->scratch, error);
    }
    if (access(store->folder, W_OK) != 0)
        return wb_fail_system(error, "%s: cannot write there", store->folder);
    return wb_fail(error, "%s: another server is using it; stop that one, or give --data another folder",
                   store->folder);
}

static bool find_any_blob(wb_store *store, const json_t *rows, wb_error *error) {
    for (size_t i = 0; i < SAMPLED_BLOBS && i < json_array_size(rows); i++) {
        if (wb_has_blob(store, wb_column_text(json_array_get(rows, i), "blob"), error))
            return true;
        if (error->kind != WB_ERROR_NOT_FOUND)
            return false;
    }
    const char *place = store->bucket ? "that bucket and prefix" : store->blob_folder;
    return wb_fail(error, "the store's files are not in %s; give the --blobs or --data that it was made with",
                   place);
}

/* Records whose blobs are all elsewhere mean a wrong or missing --blobs, and serving would split the store.
 */
static bool check_blobs_are_here(wb_store *store, wb_error *error) {
    json_t *rows = wb_query(store->reader, "list_blobs", wb_json_pack("{ss}", "after", ""), error);
    if (!rows)
        return false;
    bool ok = json_array_size(rows) == 0 || find_any_blob(store, rows, error);
    json_decref(rows);
    return ok;
}

static bool claim_bucket(wb_store *store, wb_error *error) {
    if (!store->bucket)
        return true;
    char name_if_new[WB_HASH_SIZE];
    wb_random_name(name_if_new);
    json_t *identity = wb_query_one(store->writer, "identify", wb_name_parameters(name_if_new),
                                    "the store has no name", error);
    bool ok = identity && wb_bucket_claim(store->bucket, wb_column_text(identity, "name"), error);
    json_decref(identity);
    return ok;
}

/* With SQLite no other process holds jobs or blobs, so what a killed one left need not wait to expire. */
static bool clear_abandoned_work(wb_store *store, wb_error *error) {
    return wb_execute(store->writer, "requeue_jobs", NULL, error) &&
           wb_execute(store->writer, "release_refreshes", NULL, error) &&
           wb_execute(store->writer, "release_encodings", NULL, error) &&
           wb_execute(store->writer, "expire_holds", NULL, error);
}

static bool start_serving(wb_store *store, wb_error *error) {
    if (!take_scratch(store, error) || !check_blobs_are_here(store, error) || !claim_bucket(store, error))
        return false;
    /* After the checks, so that a start that they refuse leaves the store to the older build. */
    if (!upgrade(store, error) || !wb_index_missing_names(store, error))
        return false;
    if (!store->uses_postgres && !clear_abandoned_work(store, error))
        return false;
    if (store->bucket)
        wb_folder_trim(store->blob_folder, store->cache_bytes);
    wb_store_collect_garbage(store);
    return true;
}

static bool holds_a_store(const wb_store *store, const char *folder, const char *sqlite_path) {
    if (store->uses_postgres)
        return wb_is_folder(folder);
    struct stat status;
    return stat(sqlite_path, &status) == 0 && status.st_size > 0;
}

static bool create_folder(const char *folder, wb_store_use use, wb_error *error) {
    /* Blobs with no database are the remains of a store, which a new database would hide. */
    char *blobs = wb_format("%s/blobs", folder);
    bool has_blobs = access(blobs, F_OK) == 0;
    free(blobs);
    if (has_blobs)
        return wb_fail(error, "%s: has blobs but no warpbeat.sqlite; restore that from a backup", folder);
    if (!may_create(use))
        return wb_fail(error, "%s: there is no store here; give its folder with --data", folder);
    bool is_new = access(folder, F_OK) != 0;
    if (!is_new && !wb_is_folder(folder))
        return wb_fail(error, "%s: is a file, and a store needs a folder", folder);
    if (!wb_make_folders(folder, error))
        return false;
    if (is_new)
        chmod(folder, 0700);
    return true;
}

static bool open_folder(wb_store *store, const char *folder, const char *sqlite_path, wb_store_use use,
                        wb_error *error) {
    if (!holds_a_store(store, folder, sqlite_path) && !create_folder(folder, use, error))
        return false;
    store->folder = realpath(folder, NULL);
    if (!store->folder)
        return wb_fail_system(error, "%s: cannot open it", folder);
    if (!store->bucket)
        store->blob_folder = wb_format("%s/blobs", store->folder);
    else if (use == WB_STORE_SERVE)
        store->blob_folder = wb_format("%s/cache", store->folder);
    if (store->uses_postgres)
        return true;
    if (use != WB_STORE_INSPECT)
        wb_make_room_to_open(store);
    store->writer = wb_open_sqlite(sqlite_path, 1, error);
    if (store->writer)
        store->reader = wb_open_sqlite(sqlite_path, SQLITE_READERS, error);
    if (!store->reader)
        return wb_fail_within(error, "%s", folder);
    return true;
}

static bool open_place(wb_store *store, const wb_store_place *place, wb_store_use use, wb_error *error) {
    if (place->blobs) {
        store->bucket = wb_bucket_open(place->blobs, error);
        if (!store->bucket || !wb_bucket_check(store->bucket, error))
            return false;
    }
    if (store->uses_postgres) {
        store->writer = wb_open_postgres(place->database, may_create(use), error);
        store->reader = store->writer;
        if (!store->writer)
            return false;
    }
    bool is_all_elsewhere = store->uses_postgres && store->bucket && use != WB_STORE_SERVE;
    if (!place->folder || is_all_elsewhere)
        return true;
    char *sqlite_path = wb_format("%s/warpbeat.sqlite", place->folder);
    bool ok = open_folder(store, place->folder, sqlite_path, use, error);
    free(sqlite_path);
    return ok;
}

wb_store *wb_store_open(const wb_store_place *place, wb_store_use use, wb_error *error) {
    assert(place->folder || place->database);
    wb_store *store = WB_NEW(wb_store, 1);
    store->scratch_lock = -1;
    sem_init(&store->search_turns, 0, SEARCHES_AT_ONCE);
    store->uses_postgres = place->database != NULL;
    store->cache_bytes = place->cache_bytes;
    bool ok = open_place(store, place, use, error);
    if (ok && (use == WB_STORE_EXISTING || use == WB_STORE_CREATE))
        ok = upgrade_unless_served(store, error);
    if (ok && use == WB_STORE_CREATE)
        ok = claim_bucket(store, error);
    if (ok && use == WB_STORE_SERVE)
        ok = start_serving(store, error);
    if (!ok) {
        wb_store_close(store);
        return NULL;
    }
    return store;
}

void wb_store_be_patient(wb_store *store) {
    if (store->bucket)
        wb_bucket_be_patient(store->bucket);
}

void wb_store_close(wb_store *store) {
    if (!store)
        return;
    if (store->reader != store->writer)
        wb_database_close(store->reader);
    wb_database_close(store->writer);
    wb_bucket_close(store->bucket);
    wb_release_lock_file(store->scratch_lock);
    free(store->folder);
    free(store->blob_folder);
    free(store->scratch);
    free(store);
}
