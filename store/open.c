/* Opening and closing a store. */
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/system/file.h"
#include "store/inside.h"

enum { LOCK_TRIES = 40, LOCK_PAUSE_MICROSECONDS = 25000, MOST_PROCESSES = 1024, SAMPLED_BLOBS = 3 };

/* Processes that share a database and a folder each take the first scratch folder that is free. With SQLite
 * there is one server, though one that was just killed may take a moment to let go. */
static bool take_scratch(wb_store *store, wb_error *error) {
    char suffix[16] = "", lock[32];
    for (int i = 0; store->serving < 0 && i < (store->shared ? MOST_PROCESSES : LOCK_TRIES); i++) {
        if (i && store->shared)
            snprintf(suffix, sizeof suffix, "-%d", i);
        else if (i)
            usleep(LOCK_PAUSE_MICROSECONDS);
        snprintf(lock, sizeof lock, "serve%s.lock", suffix);
        store->serving = wb_lock_store(store, lock, LOCK_EX | LOCK_NB);
    }
    if (store->serving < 0)
        return access(store->folder, W_OK)
                   ? wb_fail_system(error, "%s: cannot write there", store->folder)
                   : wb_fail(error,
                             "%s: another server is using it; stop that one, or give --data another folder",
                             store->folder);
    store->scratch = wb_format("%s/scratch%s", store->folder, suffix);
    wb_remove_tree(store->scratch);
    return wb_make_folders(store->scratch, error);
}

/* Records whose blobs are all elsewhere mean a wrong or missing --blobs, and serving would split the store.
 */
static bool check_blobs_are_here(wb_store *store, wb_error *error) {
    json_t *rows = wb_query(store->reader, "list_blobs", wb_json_pack("{ss}", "after", ""), error);
    bool ok = rows && !json_array_size(rows), missing = rows != NULL;
    for (size_t i = 0; !ok && missing && i < SAMPLED_BLOBS && i < json_array_size(rows); i++)
        missing = !(ok = wb_has_blob(store, wb_column_text(json_array_get(rows, i), "blob"), error)) &&
                  error->kind == WB_ERROR_NOT_FOUND;
    json_decref(rows);
    return ok || (missing &&
                  wb_fail(error,
                          "the store's files are not in %s; give the --blobs or --data that it was made with",
                          store->bucket ? "that bucket and prefix" : store->files));
}

static bool claim_bucket(wb_store *store, wb_error *error) {
    if (!store->bucket)
        return true;
    char name[WB_HASH_SIZE];
    wb_random_name(name);
    json_t *row = wb_query_one(store->writer, "identify", wb_json_pack("{ss}", "name", name),
                               "the store has no name", error);
    bool ok = row && wb_bucket_claim(store->bucket, wb_column_text(row, "name"), error);
    json_decref(row);
    return ok;
}

/* With SQLite no other process holds jobs or blobs, so what a killed one left is cleared at once. */
static bool start_serving(wb_store *store, wb_error *error) {
    bool ok = take_scratch(store, error) && check_blobs_are_here(store, error) &&
              claim_bucket(store, error) &&
              (store->shared || (wb_execute(store->writer, "requeue_jobs", NULL, error) &&
                                 wb_execute(store->writer, "expire_holds", NULL, error)));
    if (ok && store->bucket)
        wb_folder_trim(store->files, store->cache_bytes);
    if (ok)
        wb_store_collect(store);
    return ok;
}

/* Blobs with no database are the remains of a store, which a new database would hide. */
static bool open_folder(wb_store *store, const char *folder, wb_store_use use, wb_error *error) {
    char *database = wb_format("%s/warpbeat.sqlite", folder), *blobs = wb_format("%s/blobs", folder);
    struct stat status;
    bool exists = store->shared ? wb_is_folder(folder) : !stat(database, &status) && status.st_size > 0,
         fresh = access(folder, F_OK);
    bool ok =
        exists ||
        (!access(blobs, F_OK)
             ? wb_fail(error, "%s: has blobs but no warpbeat.sqlite; restore that from a backup", folder)
         : use == WB_STORE_EXISTING
             ? wb_fail(error, "%s: there is no store here; give its folder with --data", folder)
             : wb_make_folders(folder, error));
    if (ok && fresh)
        chmod(folder, 0700);
    ok = ok &&
         ((store->folder = realpath(folder, NULL)) || wb_fail_system(error, "%s: cannot open it", folder));
    if (ok && (!store->bucket || use == WB_STORE_SERVE))
        store->files = wb_format("%s/%s", store->folder, store->bucket ? "cache" : "blobs");
    ok = ok && (store->shared ||
                ((store->writer = wb_open_sqlite(database, error)) &&
                 (store->reader = wb_open_sqlite(database, error))) ||
                wb_fail_within(error, "%s", folder));
    free(database);
    free(blobs);
    return ok;
}

wb_store *wb_store_open(const wb_store_place *place, wb_store_use use, wb_error *error) {
    wb_store *store = WB_NEW(wb_store, 1);
    store->serving = -1, store->shared = place->database, store->cache_bytes = place->cache_bytes;
    bool ok = (!place->blobs || ((store->bucket = wb_bucket_open(place->blobs, error)) &&
                                 wb_bucket_check(store->bucket, error))) &&
              (!store->shared || (store->reader = store->writer =
                                      wb_open_postgres(place->database, use != WB_STORE_EXISTING, error))) &&
              (!place->folder || (store->shared && store->bucket && use != WB_STORE_SERVE) ||
               open_folder(store, place->folder, use, error)) &&
              (use != WB_STORE_CREATE || claim_bucket(store, error)) &&
              (use != WB_STORE_SERVE || start_serving(store, error));
    if (ok)
        return store;
    wb_store_close(store);
    return NULL;
}

void wb_store_close(wb_store *store) {
    if (!store)
        return;
    if (store->reader != store->writer)
        wb_database_close(store->reader);
    wb_database_close(store->writer);
    wb_bucket_close(store->bucket);
    if (store->serving >= 0)
        close(store->serving);
    free(store->folder);
    free(store->files);
    free(store->scratch);
    free(store);
}
