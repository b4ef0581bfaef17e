/* Stored MIDI files and scripts. Each is a part, named by its own hash, of one owner that stands for them
 * all. */
#include "store/files.h"

#include <unistd.h>

#include "host/system/file.h"
#include "store/holds.h"
#include "store/parameters.h"

#define FILES_OWNER "files"
#define NO_FILE "there is no stored file with that id"

static bool add_file_from_path(wb_store *store, const char *path, const char *id, size_t count,
                               wb_error *error) {
    wb_staged_parts staged;
    bool ok = wb_stage_file(store, id, path, id, &staged, error);
    if (ok) {
        ok = wb_begin_transaction(store->writer, id, error) &&
             wb_attach_parts(store, FILES_OWNER, &staged, error) &&
             wb_execute(store->writer, "add_file",
                        wb_json_pack("{ss sI}", "id", id, "bytes", (json_int_t)count), error);
        ok = wb_end_transaction(store->writer, ok, error);
    }
    wb_end_staging(store, &staged, ok);
    return ok;
}

bool wb_store_add_file(wb_store *store, const void *bytes, size_t count, char id[WB_HASH_SIZE],
                       wb_error *error) {
    char *folder = wb_store_scratch(store, error);
    if (!folder)
        return false;
    char *path = wb_format("%s/file", folder);
    wb_hash_bytes(bytes, count, id);
    bool ok = wb_write_file(path, bytes, count, error) && add_file_from_path(store, path, id, count, error);
    free(path);
    wb_store_remove_scratch(folder);
    return ok;
}

static bool find_file(wb_database *database, const char *id, const char *missing, wb_error *error) {
    json_t *parameters = wb_json_pack("{ss so}", "owner", FILES_OWNER, "part", wb_json_clean_string(id));
    return wb_execute_one(database, "find_part", parameters, missing, error);
}

bool wb_store_has_file(wb_store *store, const char *id, wb_error *error) {
    return find_file(store->reader, id, NO_FILE, error);
}

bool wb_hold_attachments(wb_store *store, const json_t *draft, wb_error *error) {
    static const char *const keys[] = {"midi", "script"};
    for (size_t i = 0; i < WB_COUNT(keys); i++) {
        const char *id = wb_column_text(draft, keys[i]);
        if (!id)
            continue;
        if (!wb_lock_key(store->writer, id, error) ||
            !find_file(store->writer, id, "its MIDI file or script has just been deleted; store it again",
                       error))
            return false;
    }
    return true;
}

/* `revision` has a "level", a "number" and the "blob" of its flattened recipe. Its own recipe would not do,
 * since that may have had a file from a stored recipe that has gone. */
static bool note_attachments(wb_store *store, json_t *revision, wb_error *error) {
    const char *blob = wb_column_text(revision, "blob");
    int file = wb_store_open_blob(store, blob, error);
    if (file < 0)
        return false;
    json_t *flat = json_loadfd(file, 0, NULL);
    close(file);
    if (!flat)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "the recipe %s is damaged; run verify", blob);
    json_object_set(revision, "midi", json_object_get(flat, "midi"));
    json_object_set(revision, "script", json_object_get(flat, "script"));
    json_decref(flat);
    return wb_execute(store->writer, "note_attachments", json_incref(revision), error);
}

bool wb_note_older_attachments(wb_store *store, wb_error *error) {
    while (true) {
        json_t *page = wb_query(store->reader, "unread_recipes", NULL, error);
        size_t count = json_array_size(page);
        bool ok = page != NULL;
        for (size_t i = 0; ok && i < count; i++)
            do
                ok = note_attachments(store, json_array_get(page, i), error);
            while (!ok && error->kind == WB_ERROR_FULL && wb_store_release_reserve(store));
        json_decref(page);
        if (!ok || count == 0)
            return ok;
    }
}

json_t *wb_store_files(wb_store *store, wb_page page, wb_error *error) {
    if (!wb_note_older_attachments(store, error))
        return NULL;
    return wb_query(store->reader, "find_files", wb_page_parameters(page), error);
}

static bool check_may_delete(const json_t *file, const char *before, wb_error *error) {
    long long revisions = wb_column_number(file, "revisions");
    long long recipes = wb_column_number(file, "recipes");
    if (revisions > 0 || recipes > 0)
        return wb_fail_as(
            error, WB_ERROR_CONFLICT,
            "the file is in use by %lld of the revisions and %lld of the stored recipes; delete them first",
            revisions, recipes);
    if (before && strcmp(wb_column_text(file, "created"), before) >= 0)
        return wb_fail_as(error, WB_ERROR_STALE, "the file has just been stored again");
    return true;
}

/* Within a transaction. */
static bool delete_file(wb_store *store, const char *id, const char *before, wb_error *error) {
    json_t *file = wb_query_one(store->writer, "find_files", wb_key_parameters(id), NO_FILE, error);
    bool ok = file && check_may_delete(file, before, error) &&
              wb_execute(store->writer, "delete_file", json_incref(file), error) &&
              wb_drop_part(store, FILES_OWNER, id, error);
    json_decref(file);
    return ok;
}

bool wb_store_delete_file(wb_store *store, const char *id, const char *before, wb_error *error) {
    if (!wb_note_older_attachments(store, error))
        return false;
    bool ok = wb_begin_transaction(store->writer, id, error) && delete_file(store, id, before, error);
    if (!wb_end_transaction(store->writer, ok, error))
        return false;
    wb_store_collect_garbage(store);
    return true;
}
