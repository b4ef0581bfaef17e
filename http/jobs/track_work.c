#include "http/jobs/track_work.h"

#include <math.h>

#include "http/jobs/task.h"

/* Added to a track's length for its limit, since decoders may differ a little at the end. */
#define LENGTH_MARGIN_SECONDS 10.0

/* A track that was accepted once is not refused because --max-seconds has been lowered since. */
json_t *wb_stored_track_arguments(const wb_service *service, const char *kind, const char *id,
                                  wb_error *error) {
    json_t *record = wb_store_features_record(service->store, id, error);
    if (!record)
        return NULL;
    double seconds = json_number_value(json_object_get(json_object_get(record, "summary"), "duration"));
    double most_seconds = fmax(service->options.most_seconds, seconds + LENGTH_MARGIN_SECONDS);
    json_t *arguments =
        wb_decoding_arguments(kind, json_string_value(json_object_get(record, "name")), most_seconds);
    json_decref(record);
    return arguments;
}

bool wb_is_transient(const wb_error *error) {
    return error->kind == WB_ERROR_AWAY || error->kind == WB_ERROR_BUSY || error->kind == WB_ERROR_FULL;
}

void wb_abandon_track_work(wb_store *store, const json_t *claim, wb_claim_abandoner *abandon,
                           wb_work_words words, wb_error *error) {
    if (error->kind == WB_ERROR_STALE)
        error->kind = WB_ERROR_BUSY; /* someone else has the claim now */
    wb_error ignored;                /* the lease then lapses by itself */
    if (wb_is_transient(error)) {
        abandon(store, claim, NULL, &ignored);
        return;
    }
    wb_log("track %s %s: %s", json_string_value(json_object_get(claim, "id")), words.in_log, error->message);
    /* A fault of the machine names its paths, so those words go only to the log. */
    bool is_fault = error->kind == WB_ERROR_SYSTEM || error->kind == WB_ERROR_NOT_FOUND;
    char *reason =
        wb_copy_text(is_fault ? "the server met a fault, which its log describes" : error->message);
    abandon(store, claim, reason, &ignored);
    wb_error_set(error, WB_ERROR_CONFLICT, "%s: %s", words.to_client, reason);
    free(reason);
}
