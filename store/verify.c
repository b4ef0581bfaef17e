/* Checking a store's records, and the bytes of every blob that they name. Its queries must work on every
 * released schema, since checking a backup does not upgrade it. */
#include "store/blobs.h"

enum { VERSION_WITH_ENCODINGS = 4 };

typedef struct {
    wb_store *store;
    wb_store_findings *findings;
} verification;

static bool is_unused(wb_store *store, const char *blob) {
    wb_error error;
    return !wb_blob_is_used(store, blob, &error) && error.kind == WB_ERROR_NOT_FOUND;
}

static bool check_blob(const char *blob, void *context, wb_error *error) {
    const verification *self = context;
    self->findings->used_blobs++;
    if (wb_check_blob(self->store, blob, NULL, error))
        return true;
    /* An outage says nothing about the blob. */
    if (error->kind == WB_ERROR_AWAY || error->kind == WB_ERROR_FULL)
        return false;
    /* Another machine may just have deleted it. */
    if (!is_unused(self->store, blob))
        WB_PUSH(&self->findings->problems, wb_copy_text(error->message));
    return true;
}

static bool count_if_stray(const char *blob, void *context, wb_error *error) {
    (void)error;
    const verification *self = context;
    if (is_unused(self->store, blob))
        self->findings->stray_blobs++;
    return true;
}

static bool note_problem(json_t *row, void *context, wb_error *error) {
    (void)error;
    wb_texts *problems = context;
    WB_PUSH(problems, wb_copy_text(wb_column_text(row, "problem")));
    return true;
}

static bool check_records(wb_database *database, wb_texts *problems, wb_error *error) {
    const char *audio_check = wb_database_has_version(database, VERSION_WITH_ENCODINGS)
                                  ? "check_audio"
                                  : "check_audio_before_encodings";
    bool ok = wb_begin_snapshot(database, error) &&
              wb_query_each(database, "check_database", NULL, note_problem, problems, error) &&
              wb_query_each(database, "check_records", NULL, note_problem, problems, error) &&
              wb_query_each(database, audio_check, NULL, note_problem, problems, error);
    return wb_end_transaction(database, ok, error);
}

bool wb_store_verify(wb_store *store, wb_store_findings *findings, wb_error *error) {
    if (!check_records(store->reader, &findings->problems, error))
        return false;
    verification self = {store, findings};
    return wb_each_used_blob(store, check_blob, &self, error) &&
           wb_list_blobs(store, count_if_stray, &self, error);
}
