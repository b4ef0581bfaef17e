/* There is no lease. Two servers may measure one track at once, and then the first to finish is kept. */
#include "http/jobs/meters.h"

#include "http/jobs/child/tasks.h"
#include "http/jobs/task.h"
#include "http/jobs/track_work.h"

/* Between a request's looks at meters that another is measuring. */
#define POLL_SECONDS 0.1

/* False if another request of this server has it. */
static bool claim_track(wb_service *service, const char *id) {
    pthread_mutex_lock(&service->metering_lock);
    bool is_free = !json_object_get(service->being_metered, id);
    json_object_set_new(service->being_metered, id, json_true());
    pthread_mutex_unlock(&service->metering_lock);
    return is_free;
}

static void release_track(wb_service *service, const char *id) {
    pthread_mutex_lock(&service->metering_lock);
    json_object_del(service->being_metered, id);
    pthread_mutex_unlock(&service->metering_lock);
}

static bool goes_on(void *context, double share) {
    (void)share;
    const wb_service *service = context;
    return !service->stopping;
}

/* The work goes on if the client leaves, or one that gives up too soon would never get a long track's meters.
 */
static bool measure_in_task(wb_service *service, wb_task *task, const char *id, wb_error *error) {
    if (!wb_task_add_input(task, "source", id, error))
        return false;
    json_t *arguments = wb_stored_track_arguments(service, "meters", id, error);
    if (!arguments)
        return false;
    json_object_set_new(arguments, "can_wait", json_true());
    task->on_progress = goes_on;
    task->progress_context = service;
    json_t *answer = wb_task_run(task, arguments, error);
    bool ok = answer && wb_store_add_track_parts(service->store, id, task->outputs, error);
    json_decref(answer);
    return ok;
}

static bool measure(wb_service *service, const char *id, wb_requester *requester, wb_error *error) {
    if (!wb_take_slot(&service->slots, WB_SLOT_METERS, requester, error))
        return false;
    wb_log("track %s is being metered", id);
    wb_task task;
    bool ok = wb_task_begin(&task, service->store, error) && measure_in_task(service, &task, id, error);
    wb_task_end(&task);
    wb_release_slot(&service->slots, WB_SLOT_METERS);
    return ok;
}

static bool find_or_measure(wb_service *service, const char *id, wb_requester *requester,
                            char blob[WB_HASH_SIZE], wb_error *error) {
    if (wb_store_track_part(service->store, id, WB_METERS_PART, blob, error))
        return true;
    return error->kind == WB_ERROR_NOT_FOUND && measure(service, id, requester, error) &&
           wb_store_track_part(service->store, id, WB_METERS_PART, blob, error);
}

bool wb_await_meters(wb_service *service, const char *id, wb_requester *requester, char blob[WB_HASH_SIZE],
                     wb_error *error) {
    if (wb_store_track_part(service->store, id, WB_METERS_PART, blob, error))
        return true;
    /* Every ready track has an analysis, so this says what is wrong with any other. */
    if (!wb_store_track_part(service->store, id, "analysis", blob, error))
        return false;
    while (!claim_track(service, id)) {
        if (service->stopping)
            return wb_fail_as(error, WB_ERROR_BUSY, "the track is still being metered; try again");
        if (!wb_requester_waits(requester, error))
            return false;
        wb_sleep_unless_stopping(service, POLL_SECONDS);
    }
    bool ok = find_or_measure(service, id, requester, blob, error);
    release_track(service, id);
    return ok;
}
