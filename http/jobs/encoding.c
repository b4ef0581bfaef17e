#include "http/jobs/encoding.h"

#include "host/system/process.h"
#include "http/jobs/lease.h"
#include "http/jobs/track_work.h"

/* Between a request's looks at audio that another is encoding. Shorter answers sooner, with more queries. */
#define POLL_SECONDS 0.1

static const char *track_of(const json_t *claim) {
    return json_string_value(json_object_get(claim, "id"));
}

static bool renew_encoding(wb_store *store, const json_t *claim, double share, wb_error *error) {
    (void)share;
    return wb_store_renew_encoding(store, claim, error);
}

static bool encode_in_task(wb_lease *lease, wb_task *task, bool is_awaited, wb_error *error) {
    const char *id = track_of(lease->claim);
    double began = wb_now();
    wb_log("the audio of track %s is being encoded", id);
    if (!wb_task_add_input(task, "source", id, error))
        return false;
    json_t *arguments = wb_stored_track_arguments(lease->service, "encode", id, error);
    if (!arguments)
        return false;
    json_object_set_new(arguments, "can_wait", json_boolean(!is_awaited));
    wb_lease_watch_task(lease, task);
    json_t *answer = wb_task_run(task, arguments, error);
    bool ok = answer && wb_store_finish_encoding(task->store, lease->claim, task->outputs, error);
    json_decref(answer);
    if (ok)
        wb_log("the audio of track %s is encoded after %.1f s", id, wb_now() - began);
    return ok;
}

/* Workers are few, but a request must take a slot for its child. The work goes on if that request's client
 * leaves, since it has to be done anyway. */
static bool encode_under_lease(wb_lease *lease, bool is_awaited, wb_error *error) {
    wb_service *service = lease->service;
    if (is_awaited && !wb_take_slot(&service->slots, WB_SLOT_TRACK, NULL, error))
        return false;
    wb_task task;
    bool ok = wb_task_begin(&task, service->store, error) && encode_in_task(lease, &task, is_awaited, error);
    wb_task_end(&task);
    if (is_awaited)
        wb_release_slot(&service->slots, WB_SLOT_TRACK);
    return ok;
}

/* Fails as not found if someone else is doing it, or has done it. */
static bool encode(wb_service *service, const char *id, bool is_awaited, wb_error *error) {
    json_t *claim = wb_store_claim_encoding(service->store, id, service->options.lease_seconds, error);
    if (!claim)
        return false;
    wb_lease lease;
    bool ok = wb_lease_begin(&lease, service, claim, renew_encoding, error) &&
              encode_under_lease(&lease, is_awaited, error);
    wb_lease_end(&lease);
    if (!ok) {
        static const wb_work_words words = {"could not be encoded", "the track's audio could not be encoded"};
        wb_abandon_track_work(service->store, claim, wb_store_abandon_encoding, words, error);
    }
    json_decref(claim);
    return ok;
}

bool wb_encode_next_track(wb_service *service, wb_error *error) {
    char id[WB_HASH_SIZE];
    if (!wb_store_next_encoding(service->store, id, error))
        return false;
    if (encode(service, id, false, error))
        return true;
    return error->kind == WB_ERROR_NOT_FOUND || error->kind == WB_ERROR_CONFLICT;
}

static bool check_if_pending(wb_store *store, const char *id, bool *is_pending, wb_error *error) {
    json_t *track = wb_store_track(store, id, error);
    if (!track)
        return false;
    bool is_heard = strcmp(json_string_value(json_object_get(track, "status")), "ready") == 0;
    *is_pending = is_heard && !json_is_true(json_object_get(track, "audio_ready"));
    json_decref(track);
    return true;
}

bool wb_await_audio(wb_service *service, const char *id, wb_requester *requester, char blob[WB_HASH_SIZE],
                    wb_error *error) {
    while (true) {
        bool is_pending;
        if (!check_if_pending(service->store, id, &is_pending, error))
            return false;
        if (!is_pending)
            return wb_store_track_part(service->store, id, "audio", blob, error);
        if (service->stopping)
            return wb_fail_as(error, WB_ERROR_BUSY, "the track's audio is still being encoded; try again");
        if (!wb_requester_waits(requester, error))
            return false;
        if (encode(service, id, true, error))
            continue;
        if (error->kind != WB_ERROR_NOT_FOUND)
            return false;
        wb_sleep_unless_stopping(service, POLL_SECONDS);
    }
}
