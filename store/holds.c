/* Bytes move outside transactions, so a row of `holds` covers each blob while they do.
 * - A writer holds a blob before it stores it, and swaps the hold for a part in one transaction.
 * - A deleted part leaves an expired hold, and so in time does a writer that died.
 * - A blob with only expired holds and no part gets the hold "deleting", which keeps writers off until it is
 * gone. */
#include "store/holds.h"
#include "host/system/errors.h"

#include <dirent.h>
#include <sys/file.h>
#include <unistd.h>

#define LOCK_KEY "all holds" /* no name has a space */

enum {
    WRITING_SECONDS = 6 * 3600,
    DELETING_SECONDS = 15 * 60,
    HOLD_TRIES = 20,
    HOLD_PAUSE_MICROSECONDS = 100000
};

static json_t *held_by(const wb_intake *intake) {
    return wb_json_pack("{ss}", "holder", intake->holder);
}

/* Fails as not found while one of them is being deleted. */
static bool hold(wb_store *store, const wb_intake *intake, json_t *paths, wb_error *error) {
    const char *blob;
    json_t *path;
    bool ok = wb_begin(store->writer, LOCK_KEY, error);
    json_object_foreach (paths, blob, path)
        ok = ok && wb_execute_one(store->writer, "hold_blob",
                                  wb_json_pack("{ss ss si}", "blob", blob, "holder", intake->holder,
                                               "seconds", WRITING_SECONDS),
                                  "the same bytes are just being deleted; try again", error);
    return wb_end(store->writer, ok, error);
}

/* Takes `paths`, from each blob to its file. */
static bool take_in(wb_store *store, json_t *paths, wb_intake *intake, wb_error *error) {
    wb_random_name(intake->holder);
    bool ok = false;
    for (int i = 0;
         i < HOLD_TRIES && !(ok = hold(store, intake, paths, error)) && error->kind == WB_ERROR_NOT_FOUND;
         i++)
        usleep(HOLD_PAUSE_MICROSECONDS);
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        error->kind = WB_ERROR_BUSY;
    intake->held = ok ? json_object_size(paths) : 0;
    const char *blob;
    json_t *path;
    json_object_foreach (paths, blob, path)
        ok =
            ok &&
            (wb_blob_is_used(store, blob, error) ||
             (error->kind == WB_ERROR_NOT_FOUND && wb_put_blob(store, blob, json_string_value(path), error)));
    json_decref(paths);
    return ok;
}

bool wb_take_in_file(wb_store *store, const char *part, const char *path, const char *blob, wb_intake *intake,
                     wb_error *error) {
    *intake = (wb_intake){.parts = wb_json_pack("{ss}", part, blob)};
    return take_in(store, wb_json_pack("{so}", blob, json_string_nocheck(path)), intake, error);
}

bool wb_take_in_folder(wb_store *store, const char *folder, wb_intake *intake, wb_error *error) {
    *intake = (wb_intake){0};
    DIR *listing = folder ? opendir(folder) : NULL;
    if (!listing)
        return !folder || wb_fail_system(error, "%s: cannot list it", folder);
    json_t *paths = json_object();
    intake->parts = json_object();
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        char blob[WB_HASH_SIZE], *path = wb_format("%s/%s", folder, entry->d_name);
        if (entry->d_name[0] != '.' && (ok = wb_hash_file(path, blob, error))) {
            json_object_set_new(intake->parts, entry->d_name, json_string(blob));
            json_object_set_new(paths, blob, json_string_nocheck(path));
        }
        free(path);
    }
    closedir(listing);
    ok = ok && take_in(store, json_incref(paths), intake, error);
    json_decref(paths);
    return ok;
}

bool wb_adopt_parts(wb_store *store, const char *owner, const wb_intake *intake, wb_error *error) {
    if (!intake->held)
        return true;
    json_t *rows = wb_query(store->writer, "drop_holds", held_by(intake), error), *blob;
    bool ok = rows && (json_array_size(rows) == intake->held ||
                       wb_fail_as(error, WB_ERROR_BUSY, "storing it took too long; try again"));
    const char *part;
    json_object_foreach (intake->parts, part, blob)
        ok = ok && wb_execute(store->writer, "add_part",
                              wb_json_pack("{ss ss sO}", "owner", owner, "part", part, "blob", blob), error);
    json_decref(rows);
    return ok;
}

void wb_end_intake(wb_store *store, wb_intake *intake, bool adopted) {
    if (intake->held && !adopted)
        wb_execute(store->writer, "expire_holds", held_by(intake), &(wb_error){0});
    json_decref(intake->parts);
}

bool wb_drop_parts(wb_store *store, const char *owner, wb_error *error) {
    json_t *rows = wb_query(store->writer, "delete_parts", wb_json_pack("{ss}", "owner", owner), error);
    bool ok = rows != NULL;
    for (size_t i = 0; ok && i < json_array_size(rows); i++)
        ok = wb_execute(store->writer, "mark_blob", json_incref(json_array_get(rows, i)), error);
    json_decref(rows);
    return ok;
}

/* Returns those that nothing uses, of one batch of expired holds. */
static json_t *doom_blobs(wb_store *store, wb_error *error) {
    json_t *rows = wb_begin(store->writer, LOCK_KEY, error)
                       ? wb_query(store->writer, "take_expired_holds", NULL, error)
                       : NULL,
           *doomed = json_array();
    bool ok = rows != NULL;
    for (size_t i = 0; ok && i < json_array_size(rows); i++) {
        json_t *values = wb_json_pack("{ss si}", "blob", wb_column_text(json_array_get(rows, i), "blob"),
                                      "seconds", DELETING_SECONDS),
               *found = wb_query(store->writer, "doom_blob", values, error);
        ok = found && !json_array_extend(doomed, found);
        json_decref(found);
    }
    json_decref(rows);
    if (wb_end(store->writer, ok, error))
        return doomed;
    json_decref(doomed);
    return NULL;
}

/* A deletion that got no answer may yet be done, so its hold is left to expire. Those not tried wait again.
 */
static bool delete_blobs(wb_store *store, json_t *doomed, wb_error *error) {
    size_t count = json_array_size(doomed), deleted = 0;
    while (deleted < count &&
           wb_delete_blob(store, wb_column_text(json_array_get(doomed, deleted), "blob"), error))
        deleted++;
    bool ok = wb_begin(store->writer, LOCK_KEY, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = i == deleted ||
             (wb_execute(store->writer, "forget_blob", json_incref(json_array_get(doomed, i)), error) &&
              (i < deleted ||
               wb_execute(store->writer, "mark_blob", json_incref(json_array_get(doomed, i)), error)));
    return wb_end(store->writer, ok, error) && deleted == count;
}

/* A backup on this machine holds the lock, and what is left for that reason goes later. */
void wb_store_collect(wb_store *store) {
    wb_error error;
    int lock = wb_lock_store(store, "blobs.lock", LOCK_EX | LOCK_NB);
    for (bool ok = lock >= 0; ok && wb_execute_one(store->reader, "expired_hold", NULL, "", &error);) {
        json_t *doomed = doom_blobs(store, &error);
        ok = doomed && delete_blobs(store, doomed, &error);
        json_decref(doomed);
    }
    if (lock >= 0)
        close(lock);
}
