/* Bytes move outside transactions, so a row of the table `holds` covers each blob while they do.
 * - A writer holds a blob before it stores it, and swaps the hold for a part in one transaction.
 * - A deleted part leaves an expired hold, and so in time does a writer that died.
 * - A blob with only expired holds and no part gets the hold "deleting", which keeps writers off until it is
 *   gone. */
#include "store/holds.h"

#include <dirent.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/system/file.h"
#include "store/blobs.h"
#include "store/random_name.h"

/* Transactions are locked by the names of things, and no name has a space. */
#define HOLDS_LOCK_KEY "all holds"

enum {
    /* Longer lets a slower upload to the bucket finish; shorter frees a dead writer's blobs sooner. */
    WRITING_HOLD_SECONDS = 6 * 3600,
    /* Long enough for a deletion that got no answer to have been done or dropped. */
    DELETING_HOLD_SECONDS = 15 * 60,
    /* A writer waits two seconds in all for a deletion of the same bytes to end. */
    HOLD_TRIES = 20,
    HOLD_PAUSE_MICROSECONDS = 100000,
};

static json_t *holder_parameters(const wb_staged_parts *staged) {
    return wb_json_pack("{ss}", "holder", staged->holder);
}

static bool insert_holds(wb_store *store, const char *holder, json_t *paths, wb_error *error) {
    const char *blob;
    json_t *path;
    json_object_foreach (paths, blob, path) {
        json_t *hold =
            wb_json_pack("{ss ss si}", "blob", blob, "holder", holder, "seconds", WRITING_HOLD_SECONDS);
        if (!wb_execute_one(store->writer, "hold_blob", hold,
                            "the same bytes are just being deleted; try again", error))
            return false;
    }
    return true;
}

/* Waits a little if one of the blobs is being deleted. */
static bool hold_blobs(wb_store *store, const char *holder, json_t *paths, wb_error *error) {
    for (int i = 0; i < HOLD_TRIES; i++) {
        bool ok = wb_begin_transaction(store->writer, HOLDS_LOCK_KEY, error) &&
                  insert_holds(store, holder, paths, error);
        if (wb_end_transaction(store->writer, ok, error))
            return true;
        if (error->kind != WB_ERROR_NOT_FOUND)
            return false;
        usleep(HOLD_PAUSE_MICROSECONDS);
    }
    error->kind = WB_ERROR_BUSY;
    return false;
}

/* `paths` leads from each blob to its file. */
static bool hold_and_put(wb_store *store, json_t *paths, wb_staged_parts *staged, wb_error *error) {
    wb_random_name(staged->holder);
    if (!hold_blobs(store, staged->holder, paths, error))
        return false;
    staged->hold_count = json_object_size(paths);
    const char *blob;
    json_t *path;
    json_object_foreach (paths, blob, path) {
        if (wb_blob_is_used(store, blob, error))
            continue;
        if (error->kind != WB_ERROR_NOT_FOUND || !wb_put_blob(store, blob, json_string_value(path), error))
            return false;
    }
    return true;
}

bool wb_stage_file(wb_store *store, const char *part, const char *path, const char *blob,
                   wb_staged_parts *staged, wb_error *error) {
    *staged = (wb_staged_parts){.parts = wb_json_pack("{ss}", part, blob)};
    json_t *paths = wb_json_pack("{so}", blob, json_string_nocheck(path));
    bool ok = hold_and_put(store, paths, staged, error);
    json_decref(paths);
    return ok;
}

/* Adds each file's name and blob to `parts`, and its blob and path to `paths`. */
static bool hash_folder(const char *folder, json_t *parts, json_t *paths, wb_error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return wb_fail_system(error, "%s: cannot list it", folder);
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing)) {
        if (entry->d_name[0] == '.')
            continue;
        char *path = wb_format("%s/%s", folder, entry->d_name);
        char blob[WB_HASH_SIZE];
        ok = wb_hash_file(path, blob, error);
        if (ok) {
            json_object_set_new(parts, entry->d_name, json_string(blob));
            json_object_set_new(paths, blob, json_string_nocheck(path));
        }
        free(path);
    }
    closedir(listing);
    return ok;
}

bool wb_stage_folder(wb_store *store, const char *folder, wb_staged_parts *staged, wb_error *error) {
    *staged = (wb_staged_parts){0};
    if (!folder)
        return true;
    staged->parts = json_object();
    json_t *paths = json_object();
    bool ok = hash_folder(folder, staged->parts, paths, error) && hold_and_put(store, paths, staged, error);
    json_decref(paths);
    return ok;
}

bool wb_attach_parts(wb_store *store, const char *owner, const wb_staged_parts *staged, wb_error *error) {
    if (staged->hold_count == 0)
        return true;
    json_t *holds = wb_query(store->writer, "drop_holds", holder_parameters(staged), error);
    if (!holds)
        return false;
    bool all_still_held = json_array_size(holds) == staged->hold_count;
    json_decref(holds);
    if (!all_still_held)
        return wb_fail_as(error, WB_ERROR_BUSY, "storing it took too long; try again");
    const char *part;
    json_t *blob;
    json_object_foreach (staged->parts, part, blob) {
        json_t *row = wb_json_pack("{ss ss sO}", "owner", owner, "part", part, "blob", blob);
        if (!wb_execute(store->writer, "add_part", row, error))
            return false;
    }
    return true;
}

void wb_end_staging(wb_store *store, wb_staged_parts *staged, bool attached) {
    wb_error ignored; /* the holds expire by themselves in the end */
    if (staged->hold_count > 0 && !attached)
        wb_execute(store->writer, "expire_holds", holder_parameters(staged), &ignored);
    json_decref(staged->parts);
}

/* Runs a query that deletes parts, and leaves an expired hold on the blob of each. */
static bool delete_parts(wb_store *store, const char *query, json_t *parameters, wb_error *error) {
    json_t *rows = wb_query(store->writer, query, parameters, error);
    bool ok = rows != NULL;
    for (size_t i = 0; ok && i < json_array_size(rows); i++)
        ok = wb_execute(store->writer, "add_expired_hold", json_incref(json_array_get(rows, i)), error);
    json_decref(rows);
    return ok;
}

bool wb_drop_parts(wb_store *store, const char *owner, wb_error *error) {
    return delete_parts(store, "delete_parts", wb_json_pack("{ss}", "owner", owner), error);
}

bool wb_drop_part(wb_store *store, const char *owner, const char *part, wb_error *error) {
    return delete_parts(store, "delete_part", wb_json_pack("{ss ss}", "owner", owner, "part", part), error);
}

/* Takes one batch of expired holds. Each of their blobs that nothing uses gets the hold "deleting", and is
 * added to `garbage`. */
static bool hold_garbage(wb_store *store, json_t *garbage, wb_error *error) {
    json_t *expired = wb_query(store->writer, "take_expired_holds", NULL, error);
    bool ok = expired != NULL;
    for (size_t i = 0; ok && i < json_array_size(expired); i++) {
        const char *blob = wb_column_text(json_array_get(expired, i), "blob");
        json_t *hold = wb_json_pack("{ss si}", "blob", blob, "seconds", DELETING_HOLD_SECONDS);
        json_t *held = wb_query(store->writer, "hold_for_deletion", hold, error);
        ok = held && json_array_extend(garbage, held) == 0;
        json_decref(held);
    }
    json_decref(expired);
    return ok;
}

/* The first `deleted_count` blobs are gone. The deletion of the next one failed, but it may yet be done, so
 * its hold is left to expire. The rest were not tried, and wait for the next collection. */
static bool drop_deletion_holds(wb_store *store, json_t *garbage, size_t deleted_count, wb_error *error) {
    for (size_t i = 0; i < json_array_size(garbage); i++) {
        json_t *row = json_array_get(garbage, i);
        if (i == deleted_count)
            continue;
        if (!wb_execute(store->writer, "drop_deletion_hold", json_incref(row), error))
            return false;
        if (i > deleted_count && !wb_execute(store->writer, "add_expired_hold", json_incref(row), error))
            return false;
    }
    return true;
}

static bool delete_garbage(wb_store *store, json_t *garbage, wb_error *error) {
    size_t deleted_count = 0;
    for (; deleted_count < json_array_size(garbage); deleted_count++) {
        const char *blob = wb_column_text(json_array_get(garbage, deleted_count), "blob");
        if (!wb_delete_blob(store, blob, error))
            break;
    }
    bool ok = wb_begin_transaction(store->writer, HOLDS_LOCK_KEY, error) &&
              drop_deletion_holds(store, garbage, deleted_count, error);
    return wb_end_transaction(store->writer, ok, error) && deleted_count == json_array_size(garbage);
}

static bool collect_batch(wb_store *store, wb_error *error) {
    /* An outage leaves garbage that its writers are about to store again. A deletion that failed would keep
     * them off for the whole of its hold, so none is begun while the bucket is out of reach. */
    if (store->bucket && !wb_bucket_check(store->bucket, error))
        return false;
    json_t *garbage = json_array();
    bool ok =
        wb_begin_transaction(store->writer, HOLDS_LOCK_KEY, error) && hold_garbage(store, garbage, error);
    ok = wb_end_transaction(store->writer, ok, error) && delete_garbage(store, garbage, error);
    json_decref(garbage);
    return ok;
}

/* What is left, after a failure or while a backup on this machine holds the lock, goes in a later collection.
 */
void wb_store_collect_garbage(wb_store *store) {
    int lock = wb_take_lock_file(store, WB_BLOBS_LOCK, LOCK_EX | LOCK_NB);
    if (lock < 0)
        return;
    wb_error error;
    while (wb_execute_one(store->reader, "expired_hold", NULL, "", &error)) {
        if (collect_batch(store, &error))
            continue;
        if (error.kind != WB_ERROR_FULL || !wb_store_release_reserve(store))
            break;
    }
    wb_release_lock_file(lock);
}
