/* One store copied into another, for backups and migration: the blobs first, and then the records in one
 * transaction. So a copy that is cut off has no records, and the next try passes over the blobs that arrived.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "host/system/file.h"
#include "store/inside.h"

#define OTHER_RECORDS "the database already has other records, and was left as it is; give an empty one"

/* In an order that satisfies their references. */
static const struct {
    const char *dump, *load;
} tables[] = {{"dump_tracks", "load_tracks"},       {"dump_levels", "load_levels"},
              {"dump_revisions", "load_revisions"}, {"dump_retired_names", "load_retired_names"},
              {"dump_recipes", "load_recipes"},     {"dump_parts", "load_parts"},
              {"dump_tokens", "load_tokens"}};

typedef struct {
    wb_store *source, *target;
    wb_copy_report *report;
    json_t *arrived; /* the blobs that the target has */
    char *path;      /* for one on its way */
    const char *load;
} copying;

static bool note_arrived(const char *blob, void *arrived, wb_error *error) {
    (void)error;
    return !json_object_set_new(arrived, blob, json_true());
}

static bool copy_blob(const char *blob, void *context, wb_error *error) {
    const copying *self = context;
    if (json_object_get(self->arrived, blob))
        return self->report->skipped++, true;
    /* A bucket checks the hash itself. A folder must get a file of its own, not a link to this one. */
    char *own =
        self->target->bucket && !self->source->bucket ? wb_blob_path(self->source->files, blob) : NULL;
    bool ok = wb_check_blob(self->source, blob, own ? NULL : self->path, error) &&
              wb_put_blob(self->target, blob, own ? own : self->path, error);
    unlink(self->path);
    free(own);
    self->report->copied += ok;
    if (self->report->progress)
        self->report->progress(self->report->progress_context,
                               (double)strtol((char[]){blob[0], blob[1], '\0'}, NULL, 16) / 256);
    return ok;
}

static bool copy_blobs(copying *self, wb_error *error) {
    char *folder = wb_store_scratch(self->target, error);
    if (!folder)
        return false;
    self->arrived = json_object(), self->path = wb_format("%s/blob", folder);
    bool ok = wb_list_blobs(self->target, note_arrived, self->arrived, error) &&
              wb_each_used_blob(self->source, copy_blob, self, error);
    wb_remove_tree(folder);
    json_decref(self->arrived);
    free(self->path);
    free(folder);
    return ok;
}

typedef struct {
    wb_hasher hasher;
    size_t rows;
    char hash[WB_HASH_SIZE];
} digest;

static bool digest_row(json_t *row, void *context, wb_error *error) {
    (void)error;
    digest *self = context;
    char *text = wb_must(json_dumps(row, 0));
    wb_hash_add(&self->hasher, text, strlen(text));
    self->rows++;
    free(text);
    return true;
}

static bool digest_records(wb_database *database, digest *result, wb_error *error) {
    *result = (digest){0};
    wb_hash_begin(&result->hasher);
    bool ok = true;
    for (size_t i = 0; ok && i < WB_COUNT(tables); i++)
        ok = wb_query_each(database, tables[i].dump, NULL, digest_row, result, error);
    wb_hash_end(&result->hasher, result->hash);
    return ok;
}

static bool load_row(json_t *row, void *context, wb_error *error) {
    const copying *self = context;
    return wb_execute(self->target->writer, self->load, json_incref(row), error);
}

/* Within a snapshot of the source. A target that already has these very records is done. */
static bool copy_records(copying *self, wb_error *error) {
    wb_database *target = self->target->writer;
    digest wanted = {0}, found = {0};
    bool ok = wb_begin(target, "all records", error) && wb_take_time(target, error) &&
              digest_records(self->source->reader, &wanted, error) && digest_records(target, &found, error);
    bool empty = ok && !found.rows;
    for (size_t i = 0; ok && empty && i < WB_COUNT(tables); i++)
        self->load = tables[i].load,
        ok = wb_query_each(self->source->reader, tables[i].dump, NULL, load_row, self, error);
    ok = ok &&
         (!empty ||
          (wb_execute(target, "resume_numbering", NULL, error) && digest_records(target, &found, error))) &&
         (!strcmp(wanted.hash, found.hash) ||
          wb_fail(error,
                  empty ? "the records did not arrive as they left, so none were kept" : OTHER_RECORDS));
    self->report->records = ok ? found.rows : 0;
    return wb_end(target, ok, error);
}

/* Before the files move, which can take hours. */
static bool check_target(const copying *self, wb_error *error) {
    digest wanted = {0}, found = {0};
    bool ok =
        wb_begin_snapshot(self->target->reader, error) && digest_records(self->target->reader, &found, error);
    return wb_end(self->target->reader, ok, error) &&
           (!self->target->shared || !found.rows ||
            (digest_records(self->source->reader, &wanted, error) &&
             (!strcmp(wanted.hash, found.hash) || wb_fail(error, OTHER_RECORDS))));
}

static bool copy(wb_store *source, wb_store *target, bool with_records, wb_copy_report *report,
                 wb_error *error) {
    copying self = {.source = source, .target = target, .report = report};
    int lock = source->folder ? wb_lock_store(source, "blobs.lock", LOCK_SH) : -1;
    bool ok = wb_begin_snapshot(source->reader, error) && check_target(&self, error) &&
              copy_blobs(&self, error) && (!with_records || copy_records(&self, error));
    if (lock >= 0)
        close(lock);
    return wb_end(source->reader, ok, error);
}

bool wb_store_migrate(wb_store *source, wb_store *target, wb_copy_report *report, wb_error *error) {
    int lock = wb_lock_store(source, "serve.lock", LOCK_EX | LOCK_NB);
    bool ok = copy(source, target, lock >= 0, report, error);
    if (lock >= 0)
        close(lock);
    return ok && (lock >= 0 || wb_fail(error,
                                       "%s: its files are across, but a server is still using it; stop that, "
                                       "and run this again for the records",
                                       source->folder));
}

/* The copy is made under another name, so a folder with the asked name is always whole. */
bool wb_store_backup(wb_store *store, const char *folder, wb_error *error) {
    if (!access(folder, F_OK))
        return wb_fail(error, "%s: is already there; give the backup a new folder", folder);
    int length = (int)strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    char *partial = wb_format("%.*s.partial-XXXXXX", length, folder), *above = wb_path_beside(partial, ".");
    bool made = mkdtemp(partial) || wb_fail_system(error, "%s: cannot create it", folder);
    wb_store *target =
        made ? wb_store_open(&(wb_store_place){.folder = partial}, WB_STORE_SERVE, error) : NULL;
    bool ok = target && copy(store, target, true, &(wb_copy_report){0}, error);
    wb_store_close(target);
    ok = ok && wb_sync_folder(partial, error) &&
         (!rename(partial, folder) || wb_fail_system(error, "%s: cannot finish it", folder)) &&
         wb_sync_folder(above, error);
    if (!ok && made)
        wb_remove_tree(partial);
    free(partial);
    free(above);
    return ok;
}
