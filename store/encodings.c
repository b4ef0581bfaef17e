/* The queue of ready tracks whose audio is still to be encoded. A row of the table `encodings` is both the
 * job and the lease on it. */
#include <stdio.h>

#include "base/json_write.h"
#include "store/claims.h"
#include "store/holds.h"

#define NOTHING_TO_ENCODE "no audio is waiting to be encoded"

bool wb_store_next_encoding(wb_store *store, char id[WB_HASH_SIZE], wb_error *error) {
    json_t *row = wb_query_one(store->reader, "next_encoding", NULL, NOTHING_TO_ENCODE, error);
    if (!row)
        return false;
    snprintf(id, WB_HASH_SIZE, "%s", wb_column_text(row, "track"));
    json_decref(row);
    return true;
}

/* It reads before it writes, since all who wait for the audio keep asking. */
json_t *wb_store_claim_encoding(wb_store *store, const char *id, double lease_seconds, wb_error *error) {
    json_t *claim = wb_new_claim(id, lease_seconds);
    if (!wb_execute_one(store->reader, "unclaimed_encoding", wb_claim_parameters(claim), NOTHING_TO_ENCODE,
                        error) ||
        !wb_execute_one(store->writer, "claim_encoding", wb_claim_parameters(claim), NOTHING_TO_ENCODE,
                        error)) {
        json_decref(claim);
        return NULL;
    }
    return claim;
}

bool wb_store_renew_encoding(wb_store *store, const json_t *claim, wb_error *error) {
    return wb_execute_as_holder(store, "renew_encoding", claim, error);
}

bool wb_store_finish_encoding(wb_store *store, const json_t *claim, const char *folder, wb_error *error) {
    const char *id = wb_column_text(claim, "id");
    wb_staged_parts staged;
    bool ok = wb_stage_folder(store, folder, &staged, error);
    if (ok) {
        ok = wb_begin_transaction(store->writer, id, error) &&
             wb_execute_as_holder(store, "delete_encoding", claim, error) &&
             wb_attach_parts(store, id, &staged, error);
        ok = wb_end_transaction(store->writer, ok, error);
    }
    wb_end_staging(store, &staged, ok);
    return ok;
}

bool wb_store_abandon_encoding(wb_store *store, const json_t *claim, const char *reason, wb_error *error) {
    json_t *parameters = wb_claim_parameters(claim);
    if (reason)
        json_object_set_new(parameters, "error", wb_json_clean_string(reason));
    return wb_execute(store->writer, "abandon_encoding", parameters, error);
}

bool wb_store_count_encodings(wb_store *store, long long *count, wb_error *error) {
    json_t *row = wb_query_one(store->reader, "count_encodings", NULL, "", error);
    if (!row)
        return false;
    *count = wb_column_number(row, "count");
    json_decref(row);
    return true;
}
