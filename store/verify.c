/* Checking a store's records, and the bytes of every blob that they name. */
#include <stdio.h>

#include "store/inside.h"

bool wb_each_used_blob(wb_store *store, wb_blob_visitor *visit, void *context, wb_error *error) {
    char after[WB_HASH_SIZE] = "";
    bool ok = true;
    for (size_t count = 1; ok && count;) {
        json_t *rows = wb_query(store->reader, "list_blobs", wb_json_pack("{ss}", "after", after), error);
        ok = rows != NULL, count = json_array_size(rows);
        for (size_t i = 0; ok && i < count; i++) {
            snprintf(after, sizeof after, "%s", wb_column_text(json_array_get(rows, i), "blob"));
            ok = visit(after, context, error);
        }
        json_decref(rows);
    }
    return ok;
}

typedef struct {
    wb_store *store;
    wb_store_findings *findings;
} checking;

static bool is_unused(wb_store *store, const char *blob) {
    wb_error error;
    return !wb_blob_is_used(store, blob, &error) && error.kind == WB_ERROR_NOT_FOUND;
}

/* An outage says nothing about the blob, and another machine may just have deleted it. */
static bool check_blob(const char *blob, void *context, wb_error *error) {
    const checking *self = context;
    self->findings->blobs++;
    if (wb_check_blob(self->store, blob, NULL, error))
        return true;
    if (error->kind == WB_ERROR_AWAY || error->kind == WB_ERROR_FULL)
        return false;
    if (!is_unused(self->store, blob))
        WB_PUSH(&self->findings->problems, wb_copy_text(error->message));
    return true;
}

static bool count_stray(const char *blob, void *context, wb_error *error) {
    (void)error;
    const checking *self = context;
    self->findings->strays += is_unused(self->store, blob);
    return true;
}

static bool note_problem(json_t *row, void *problems, wb_error *error) {
    (void)error;
    WB_PUSH((wb_texts *)problems, wb_copy_text(wb_column_text(row, "problem")));
    return true;
}

bool wb_store_verify(wb_store *store, wb_store_findings *findings, wb_error *error) {
    checking self = {store, findings};
    bool ok =
        wb_begin_snapshot(store->reader, error) &&
        wb_query_each(store->reader, "check_database", NULL, note_problem, &findings->problems, error) &&
        wb_query_each(store->reader, "check_records", NULL, note_problem, &findings->problems, error);
    return wb_end(store->reader, ok, error) && wb_each_used_blob(store, check_blob, &self, error) &&
           wb_list_blobs(store, count_stray, &self, error);
}
