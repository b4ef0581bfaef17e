/* The queue of tracks to analyse. A claim is a lease that each update renews, by the database's clock. */
#include "store/holds.h"

enum { MOST_LAPSES = 3 };

static bool end_lapsed_jobs(wb_store *store, wb_error *error) {
    static const char reason[] = "three workers in turn stopped while analysing it; upload it again to retry";
    if (!wb_execute_one(store->reader, "lapsed_job", NULL, "", error))
        return error->kind == WB_ERROR_NOT_FOUND;
    return wb_execute(store->writer, "end_lapsed_jobs",
                      wb_json_pack("{si ss}", "most", MOST_LAPSES, "error", reason), error) &&
           wb_execute(store->writer, "announce_job", NULL, error);
}

json_t *wb_store_claim_job(wb_store *store, double lease_seconds, wb_error *error) {
    static const char none[] = "no track is waiting";
    char claim[WB_HASH_SIZE];
    wb_random_name(claim);
    json_t *job =
        end_lapsed_jobs(store, error) && wb_execute_one(store->reader, "next_job", NULL, none, error)
            ? wb_query_one(store->writer, "claim_job",
                           wb_json_pack("{ss sf}", "claim", claim, "seconds", lease_seconds), none, error)
            : NULL;
    json_object_set_new(job, "seconds", json_real(lease_seconds));
    return job;
}

bool wb_store_update_job(wb_store *store, const json_t *job, const wb_job_update *update, wb_error *error) {
    const char *id = wb_column_text(job, "id");
    json_t *values = wb_json_pack(
        "{ss ss sf ss sf so* so* sO*}", "id", id, "claim", wb_column_text(job, "claim"), "seconds",
        json_real_value(json_object_get(job, "seconds")), "status", update->status, "progress",
        update->progress, "error", update->error ? wb_json_clean_string(update->error) : NULL, "title",
        update->title ? wb_json_clean_string(update->title) : NULL, "summary", update->summary);
    static const char lost[] = "the track was deleted, or the lease on it lapsed";
    wb_intake intake;
    bool ok = wb_take_in_folder(store, update->folder, &intake, error);
    if (ok && update->folder) {
        ok = wb_begin(store->writer, id, error) &&
             wb_execute_one(store->writer, "update_job", json_incref(values), lost, error) &&
             wb_adopt_parts(store, id, &intake, error);
        ok = wb_end(store->writer, ok, error);
    } else if (ok) {
        ok = wb_execute_one(store->writer, "update_job", json_incref(values), lost, error);
    }
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        error->kind = WB_ERROR_STALE;
    if (ok && !strcmp(update->status, "queued"))
        wb_execute(store->writer, "announce_job", NULL, error);
    wb_end_intake(store, &intake, ok);
    json_decref(values);
    return ok;
}

bool wb_store_hears_job(wb_store *store) {
    return wb_postgres_hears_job(store->reader);
}
