/* Opening and closing a store, and what its kinds of record have in common. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "store/inside.h"

enum { LOCK_TRIES = 40, LOCK_PAUSE_MICROSECONDS = 25000 };

static bool start_serving(wb_store *store, wb_error *error) {
    /* A server that was just killed may take a moment to let go. */
    for (int i = 0;
         i < LOCK_TRIES && (store->serving = wb_lock_store(store, "serve.lock", LOCK_EX | LOCK_NB)) < 0; i++)
        usleep(LOCK_PAUSE_MICROSECONDS);
    if (store->serving < 0)
        return wb_fail(error, "another server is using it; stop that one, or give --data another folder");
    char *scratch = wb_format("%s/scratch", store->folder);
    wb_remove_tree(scratch);
    bool ok = wb_make_folders(scratch, error) && wb_sync_folder(store->folder, error) &&
              wb_execute(store->writer, "requeue_jobs", NULL, error);
    free(scratch);
    wb_collect_all_blobs(store);
    return ok;
}

/* Blobs with no database are the remains of a store. A new database would let them all be collected. */
static bool check_folder(const char *folder, wb_store_use use, wb_error *error) {
    char *database = wb_format("%s/warpbeat.sqlite", folder), *blobs = wb_format("%s/blobs", folder);
    struct stat status;
    bool exists = !stat(database, &status) && status.st_size > 0, fresh = access(folder, F_OK);
    bool ok =
        exists ||
        (!access(blobs, F_OK) ? wb_fail(error, "has blobs but no warpbeat.sqlite; restore that from a backup")
         : use == WB_STORE_EXISTING ? wb_fail(error, "there is no store here; give its folder with --data")
                                    : wb_make_folders(folder, error));
    if (ok && fresh)
        chmod(folder, 0700);
    free(database);
    free(blobs);
    return ok;
}

wb_store *wb_store_open(const char *folder, wb_store_use use, wb_error *error) {
    wb_store *store = WB_NEW(wb_store, 1);
    store->serving = -1;
    bool ok = check_folder(folder, use, error) &&
              ((store->folder = realpath(folder, NULL)) || wb_fail_system(error, "cannot open it"));
    char *path = ok ? wb_format("%s/warpbeat.sqlite", store->folder) : NULL;
    ok = ok && (store->writer = wb_database_open(path, error)) &&
         (store->reader = wb_database_open(path, error)) &&
         (use != WB_STORE_SERVE || start_serving(store, error));
    free(path);
    if (ok)
        return store;
    wb_error_add_context(error, "%s", folder);
    wb_store_close(store);
    return NULL;
}

void wb_store_close(wb_store *store) {
    if (!store)
        return;
    wb_database_close(store->reader);
    wb_database_close(store->writer);
    if (store->serving >= 0)
        close(store->serving);
    free(store->folder);
    free(store);
}

/* Keys are printable ASCII, so DEL sorts after them all. */
json_t *wb_page_values(wb_page page) {
    json_t *after = wb_json_clean_string(page.after);
    return wb_json_pack("{sO so ss so si}", "first", after, "after", after, "last", "\x7f", "search",
                        wb_json_clean_string(page.search), "limit", page.limit);
}

json_t *wb_key_values(const char *key) {
    json_t *only = wb_must(json_string_nocheck(key));
    return wb_json_pack("{sO so ss ss si}", "first", only, "last", only, "after", "", "search", "", "limit",
                        1);
}

bool wb_check_expected(long long newest, long long expected, wb_error *error) {
    if (expected == WB_EXPECT_ANYTHING || (expected == WB_EXPECT_SOMETHING ? newest > 0 : newest == expected))
        return true;
    return newest ? wb_fail_as(error, WB_ERROR_STALE,
                               "someone else has saved since; the newest is number %lld", newest)
                  : wb_fail_as(error, WB_ERROR_STALE, "it does not exist, or no longer does");
}
