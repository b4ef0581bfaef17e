/* One store copied into another, for backups and migration: the blobs first, and then the records in one
 * transaction. So a copy that is cut off has no records, and the next try passes over the blobs that arrived.
 */
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "host/system/file.h"
#include "host/system/hasher.h"
#include "store/blobs.h"
#include "store/names.h"

#define OTHER_RECORDS "the database already has other records, and was left as it is; give an empty one"

/* The queries that read and write each table, in an order that satisfies their references. */
static const struct {
    const char *dump;
    const char *load;
} tables[] = {
    {"dump_tracks", "load_tracks"},       {"dump_levels", "load_levels"},
    {"dump_revisions", "load_revisions"}, {"dump_retired_names", "load_retired_names"},
    {"dump_recipes", "load_recipes"},     {"dump_parts", "load_parts"},
    {"dump_tokens", "load_tokens"},       {"dump_level_events", "load_level_events"},
    {"dump_encodings", "load_encodings"}, {"dump_files", "load_files"},
};

typedef struct {
    wb_store *source;
    wb_store *target;
    wb_copy_report *report;
    json_t *target_blobs; /* a key for each blob that the target had at the start */
    char *transit_path;   /* for the blob that is on its way */
} blob_copy;

static bool note_target_blob(const char *blob, void *target_blobs, wb_error *error) {
    (void)error;
    return json_object_set_new(target_blobs, blob, json_true()) == 0;
}

/* Blobs come in order and their names are evenly spread, so a name's first byte tells how far the copy is. */
static double share_before(const char *blob) {
    char first_byte[] = {blob[0], blob[1], '\0'};
    return (double)strtol(first_byte, NULL, 16) / 256;
}

static bool transfer_blob(const blob_copy *copy, const char *blob, wb_error *error) {
    bool ok;
    if (copy->target->bucket && !copy->source->bucket) {
        char *path = wb_blob_path(copy->source->blob_folder, blob);
        ok = wb_check_blob(copy->source, blob, NULL, error) && wb_put_blob(copy->target, blob, path, error);
        free(path);
    } else {
        /* A folder must get a file of its own, not a link to the source's. */
        ok = wb_check_blob(copy->source, blob, copy->transit_path, error) &&
             wb_put_blob(copy->target, blob, copy->transit_path, error);
        unlink(copy->transit_path);
    }
    return ok;
}

static bool copy_blob(const char *blob, void *context, wb_error *error) {
    const blob_copy *copy = context;
    wb_copy_report *report = copy->report;
    if (json_object_get(copy->target_blobs, blob)) {
        report->skipped_blobs++;
        return true;
    }
    if (!transfer_blob(copy, blob, error))
        return false;
    report->copied_blobs++;
    if (report->progress)
        report->progress(report->progress_context, share_before(blob));
    return true;
}

static bool copy_blobs(wb_store *source, wb_store *target, wb_copy_report *report, wb_error *error) {
    char *folder = wb_store_scratch(target, error);
    if (!folder)
        return false;
    blob_copy copy = {.source = source,
                      .target = target,
                      .report = report,
                      .target_blobs = json_object(),
                      .transit_path = wb_format("%s/blob", folder)};
    bool ok = wb_list_blobs(target, note_target_blob, copy.target_blobs, error) &&
              wb_each_used_blob(source, copy_blob, &copy, error);
    json_decref(copy.target_blobs);
    free(copy.transit_path);
    wb_store_remove_scratch(folder);
    return ok;
}

/* Two databases with the same digest hold the same records. */
typedef struct {
    wb_hasher hasher;
    size_t rows;
    char hash[WB_HASH_SIZE];
} records_digest;

static bool digest_row(json_t *row, void *context, wb_error *error) {
    (void)error;
    records_digest *digest = context;
    char *text = wb_must(json_dumps(row, 0));
    wb_hash_add(&digest->hasher, text, strlen(text));
    digest->rows++;
    free(text);
    return true;
}

static bool digest_records(wb_database *database, records_digest *digest, wb_error *error) {
    *digest = (records_digest){0};
    wb_hash_begin(&digest->hasher);
    for (size_t i = 0; i < WB_COUNT(tables); i++)
        if (!wb_query_each(database, tables[i].dump, NULL, digest_row, digest, error))
            return false;
    wb_hash_end(&digest->hasher, digest->hash);
    return true;
}

/* Fails with the message `mismatch` unless the source's records have this digest. */
static bool check_source_matches(wb_store *source, const records_digest *digest, const char *mismatch,
                                 wb_error *error) {
    records_digest wanted;
    if (!digest_records(source->reader, &wanted, error))
        return false;
    if (strcmp(wanted.hash, digest->hash) != 0)
        return wb_fail(error, "%s", mismatch);
    return true;
}

typedef struct {
    wb_database *target;
    const char *query;
} table_loader;

static bool load_row(json_t *row, void *context, wb_error *error) {
    const table_loader *loader = context;
    return wb_execute(loader->target, loader->query, json_incref(row), error);
}

/* Within a transaction of the target. A target that already has these very records is done. */
static bool load_records(wb_store *source, wb_database *target, records_digest *digest, wb_error *error) {
    if (!wb_lift_time_limits(target, error) || !digest_records(target, digest, error))
        return false;
    if (digest->rows > 0)
        return check_source_matches(source, digest, OTHER_RECORDS, error);
    for (size_t i = 0; i < WB_COUNT(tables); i++) {
        table_loader loader = {target, tables[i].load};
        if (!wb_query_each(source->reader, tables[i].dump, NULL, load_row, &loader, error))
            return false;
    }
    if (!wb_execute(target, "resume_numbering", NULL, error) || !digest_records(target, digest, error))
        return false;
    return check_source_matches(source, digest, "the records did not arrive as they left, so none were kept",
                                error);
}

static bool copy_records(wb_store *source, wb_store *target, wb_copy_report *report, wb_error *error) {
    records_digest digest = {0};
    bool ok = wb_begin_transaction(target->writer, "all records", error) &&
              load_records(source, target->writer, &digest, error);
    report->records = ok ? digest.rows : 0;
    return wb_end_transaction(target->writer, ok, error) && wb_index_missing_names(target, error);
}

/* Refuses a database that has other records before the files move, which can take hours. */
static bool check_target(wb_store *source, wb_store *target, wb_error *error) {
    records_digest digest = {0};
    bool ok = wb_begin_snapshot(target->reader, error) && digest_records(target->reader, &digest, error);
    if (!wb_end_transaction(target->reader, ok, error))
        return false;
    if (!target->uses_postgres || digest.rows == 0)
        return true;
    return check_source_matches(source, &digest, OTHER_RECORDS, error);
}

static bool copy_store(wb_store *source, wb_store *target, bool with_records, wb_copy_report *report,
                       wb_error *error) {
    int lock = -1;
    if (source->folder)
        lock = wb_take_lock_file(source, WB_BLOBS_LOCK, LOCK_SH);
    bool ok = wb_begin_snapshot(source->reader, error) && check_target(source, target, error) &&
              copy_blobs(source, target, report, error);
    if (ok && with_records)
        ok = copy_records(source, target, report, error);
    wb_release_lock_file(lock);
    return wb_end_transaction(source->reader, ok, error);
}

bool wb_store_migrate(wb_store *source, wb_store *target, wb_copy_report *report, wb_error *error) {
    int lock = wb_take_lock_file(source, WB_SERVE_LOCK, LOCK_EX | LOCK_NB);
    bool is_served = lock < 0;
    bool ok = copy_store(source, target, !is_served, report, error);
    wb_release_lock_file(lock);
    if (ok && is_served)
        return wb_fail(error,
                       "%s: its files are across, but a server is still using it; stop that, "
                       "and run this again for the records",
                       source->folder);
    return ok;
}

static bool back_up_and_rename(wb_store *store, const char *partial, const char *folder, wb_error *error) {
    wb_store *target = wb_store_open(&(wb_store_place){.folder = partial}, WB_STORE_SERVE, error);
    if (!target)
        return false;
    wb_copy_report report = {0};
    bool copied = copy_store(store, target, true, &report, error);
    wb_store_close(target);
    if (!copied || !wb_sync_folder(partial, error))
        return false;
    if (rename(partial, folder) != 0)
        return wb_fail_system(error, "%s: cannot finish it", folder);
    char *parent = wb_path_beside(partial, ".");
    bool ok = wb_sync_folder(parent, error);
    free(parent);
    return ok;
}

/* The copy is made under another name, so a folder with the asked name is always whole. */
bool wb_store_backup(wb_store *store, const char *folder, wb_error *error) {
    if (access(folder, F_OK) == 0)
        return wb_fail(error, "%s: is already there; give the backup a new folder", folder);
    int length = (int)strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    char *partial = wb_format("%.*s.partial-XXXXXX", length, folder);
    bool ok = false;
    if (mkdtemp(partial)) {
        ok = back_up_and_rename(store, partial, folder, error);
        if (!ok)
            wb_remove_tree(partial);
    } else {
        wb_error_set_system(error, "%s: cannot create it", folder);
    }
    free(partial);
    return ok;
}
