#include "store/claims.h"

#include "base/json_write.h"
#include "store/random_name.h"

json_t *wb_new_claim(const char *id, double lease_seconds) {
    char name[WB_HASH_SIZE];
    wb_random_name(name);
    return wb_json_pack("{ss ss sf}", "id", id, "claim", name, "seconds", lease_seconds);
}

json_t *wb_claim_parameters(const json_t *claim) {
    return wb_must(json_deep_copy(claim));
}

bool wb_execute_as_holder(wb_store *store, const char *query, const json_t *claim, wb_error *error) {
    const char *lost = "the track was deleted, or the lease on it lapsed";
    bool ok = wb_execute_one(store->writer, query, wb_claim_parameters(claim), lost, error);
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        error->kind = WB_ERROR_STALE;
    return ok;
}
