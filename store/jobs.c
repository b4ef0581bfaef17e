/* The queue of tracks to analyse. A claim is a lease that each update renews, by the database's clock. */
#include <assert.h>

#include "base/json_write.h"
#include "store/holds.h"
#include "store/names.h"
#include "store/random_name.h"

/* A track that stops every worker that takes it must not go round for ever. The message says this number. */
enum { MOST_LAPSES = 3 };
#define TOO_MANY_LAPSES "three workers in turn stopped while analysing it; upload it again to retry"

#define NO_JOB "no track is waiting"
#define LOST_JOB "the track was deleted, or the lease on it lapsed"

/* This and the claim read before they write, so that an idle worker writes nothing. */
static bool end_lapsed_jobs(wb_store *store, wb_error *error) {
    if (!wb_execute_one(store->reader, "lapsed_job", NULL, "", error))
        return error->kind == WB_ERROR_NOT_FOUND;
    json_t *parameters = wb_json_pack("{si ss}", "most", MOST_LAPSES, "error", TOO_MANY_LAPSES);
    return wb_execute(store->writer, "end_lapsed_jobs", parameters, error) &&
           wb_execute(store->writer, "announce_job", NULL, error);
}

json_t *wb_store_claim_job(wb_store *store, double lease_seconds, wb_error *error) {
    if (!end_lapsed_jobs(store, error) || !wb_execute_one(store->reader, "next_job", NULL, NO_JOB, error))
        return NULL;
    char claim[WB_HASH_SIZE];
    wb_random_name(claim);
    json_t *parameters = wb_json_pack("{ss sf}", "claim", claim, "seconds", lease_seconds);
    json_t *job = wb_query_one(store->writer, "claim_job", parameters, NO_JOB, error);
    if (job)
        json_object_set_new(job, "seconds", json_real(lease_seconds));
    return job;
}

static bool write_update(wb_store *store, const json_t *job, const wb_job_update *update, wb_error *error) {
    json_t *parameters = wb_json_pack(
        "{ss ss sO ss sf sO* ss*}", "id", wb_column_text(job, "id"), "claim", wb_column_text(job, "claim"),
        "seconds", json_object_get(job, "seconds"), "status", update->status, "progress", update->progress,
        "summary", update->summary, "features_version", update->features_version);
    if (update->error)
        json_object_set_new(parameters, "error", wb_json_clean_string(update->error));
    if (update->title)
        json_object_set_new(parameters, "title", wb_json_clean_string(update->title));
    return wb_execute_one(store->writer, "update_job", parameters, LOST_JOB, error);
}

static bool write_update_with_parts(wb_store *store, const json_t *job, const wb_job_update *update,
                                    wb_error *error) {
    const char *id = wb_column_text(job, "id");
    wb_staged_parts staged;
    bool ok = wb_stage_folder(store, update->folder, &staged, error);
    if (ok) {
        ok = wb_begin_transaction(store->writer, id, error) && write_update(store, job, update, error) &&
             wb_attach_parts(store, id, &staged, error) && wb_index_track(store, id, error) &&
             wb_execute(store->writer, "queue_encoding", wb_json_pack("{ss}", "id", id), error) &&
             wb_execute(store->writer, "announce_job", NULL, error);
        ok = wb_end_transaction(store->writer, ok, error);
    }
    wb_end_staging(store, &staged, ok);
    return ok;
}

bool wb_store_update_job(wb_store *store, const json_t *job, const wb_job_update *update, wb_error *error) {
    assert(update->status);
    bool ok;
    if (update->folder)
        ok = write_update_with_parts(store, job, update, error);
    else
        ok = write_update(store, job, update, error);
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        error->kind = WB_ERROR_STALE;
    if (ok && strcmp(update->status, "queued") == 0)
        wb_execute(store->writer, "announce_job", NULL, error); /* workers also look by themselves */
    return ok;
}

bool wb_store_await_job_notice(wb_store *store) {
    assert(store->uses_postgres);
    return wb_postgres_await_job_notice(store->reader);
}
