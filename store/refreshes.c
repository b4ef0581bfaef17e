/* Replacing a ready track's features. A row of the table `refreshes` is a lease on that work, so one process
 * does it while the track goes on being served. */
#include <stdio.h>

#include "base/json_write.h"
#include "host/system/file.h"
#include "store/blobs.h"
#include "store/claims.h"
#include "store/holds.h"

#define FEATURES_PART "features"

static json_t *id_parameters(const char *id) {
    return wb_json_pack("{so}", "id", wb_json_clean_string(id));
}

json_t *wb_store_features_record(wb_store *store, const char *id, wb_error *error) {
    return wb_query_one(store->reader, "find_features", id_parameters(id), "there is no track with that id",
                        error);
}

bool wb_store_forget_features_version(wb_store *store, const char *id, wb_error *error) {
    return wb_execute(store->writer, "forget_features_version", id_parameters(id), error);
}

bool wb_store_next_stale_track(wb_store *store, const char *version, char id[WB_HASH_SIZE], wb_error *error) {
    json_t *parameters = wb_json_pack("{ss}", "version", version);
    json_t *track = wb_query_one(store->reader, "next_stale_track", parameters, "no track is stale", error);
    if (!track)
        return false;
    snprintf(id, WB_HASH_SIZE, "%s", wb_column_text(track, "id"));
    json_decref(track);
    return true;
}

json_t *wb_store_claim_refresh(wb_store *store, const char *id, const char *version, double lease_seconds,
                               wb_error *error) {
    json_t *claim = wb_new_claim(id, lease_seconds);
    json_object_set_new(claim, "version", json_string(version));
    if (!wb_execute_one(store->writer, "claim_refresh", wb_claim_parameters(claim),
                        "the track is being refreshed", error)) {
        json_decref(claim);
        return NULL;
    }
    return claim;
}

bool wb_store_renew_refresh(wb_store *store, const json_t *claim, wb_error *error) {
    return wb_execute_as_holder(store, "renew_refresh", claim, error);
}

/* Staging passes over a blob that is in use. If the old features were damaged and not stale, the new ones
 * have their name, and must take their place. */
static bool repair_if_in_use(wb_store *store, const char *blob, const char *path, wb_error *error) {
    if (wb_blob_is_used(store, blob, error))
        return wb_overwrite_blob(store, blob, path, error);
    return error->kind == WB_ERROR_NOT_FOUND;
}

/* Within a transaction. */
static bool swap_features(wb_store *store, const json_t *claim, const wb_staged_parts *staged,
                          bool analysis_is_dated, wb_error *error) {
    const char *id = wb_column_text(claim, "id");
    if (!wb_store_renew_refresh(store, claim, error))
        return false;
    if (!wb_drop_part(store, id, FEATURES_PART, error) || !wb_attach_parts(store, id, staged, error))
        return false;
    json_t *parameters = wb_json_pack("{ss sb}", "id", id, "analysis_is_dated", analysis_is_dated);
    return wb_execute(store->writer, "set_analysis_is_dated", parameters, error);
}

bool wb_store_replace_features(wb_store *store, const json_t *claim, const char *path, bool analysis_is_dated,
                               wb_error *error) {
    char blob[WB_HASH_SIZE];
    if (!wb_hash_file(path, blob, error))
        return false;
    wb_staged_parts staged;
    bool ok = wb_stage_file(store, FEATURES_PART, path, blob, &staged, error) &&
              repair_if_in_use(store, blob, path, error);
    if (ok) {
        ok = wb_begin_transaction(store->writer, wb_column_text(claim, "id"), error) &&
             swap_features(store, claim, &staged, analysis_is_dated, error);
        ok = wb_end_transaction(store->writer, ok, error);
    }
    wb_end_staging(store, &staged, ok);
    if (ok)
        wb_store_collect_garbage(store);
    return ok;
}

bool wb_store_finish_refresh(wb_store *store, const json_t *claim, wb_error *error) {
    bool ok = wb_begin_transaction(store->writer, wb_column_text(claim, "id"), error) &&
              wb_execute_as_holder(store, "delete_refresh", claim, error) &&
              wb_execute(store->writer, "set_features_version", wb_claim_parameters(claim), error);
    return wb_end_transaction(store->writer, ok, error);
}

bool wb_store_abandon_refresh(wb_store *store, const json_t *claim, const char *reason, wb_error *error) {
    json_t *parameters = wb_claim_parameters(claim);
    if (reason) {
        json_object_set_new(parameters, "error", wb_json_clean_string(reason));
        json_object_set(parameters, "failed_version", json_object_get(parameters, "version"));
    }
    return wb_execute(store->writer, "abandon_refresh", parameters, error);
}

json_t *wb_store_track_recipes(wb_store *store, const char *id, wb_error *error) {
    return wb_query(store->reader, "list_track_recipes", id_parameters(id), error);
}
