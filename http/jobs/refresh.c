#include "http/jobs/refresh.h"

#include <unistd.h>

#include "base/json_write.h"
#include "host/audio/feature_cache.h"
#include "host/pipeline/pipeline.h"
#include "host/system/file.h"
#include "host/system/process.h"
#include "http/jobs/analyses.h"
#include "http/jobs/lease.h"
#include "http/jobs/track_work.h"

/* Between a request's looks at a track that another is refreshing. Shorter answers sooner, with more queries.
 */
#define POLL_SECONDS 0.1
/* Far more than it takes, since it decodes and generates nothing. */
#define RECOVERY_CPU_SECONDS 120.0

/* By one request. It needs more than one only if a server of another build replaces the features meanwhile.
 */
enum { MOST_REFRESHES = 3 };

static const char *text_of(const json_t *record, const char *key) {
    return json_string_value(json_object_get(record, key));
}

/* Adds the input ROLE.features if they are current. Features are only a cache, so missing or damaged ones
 * count as stale. */
static bool try_features(wb_task *task, const char *role, const char *id, bool *are_current,
                         wb_error *error) {
    char blob[WB_HASH_SIZE];
    char *name = wb_format("%s.features", role);
    char *path = wb_task_input_path(task, name);
    bool fetched = wb_store_track_part(task->store, id, "features", blob, error) &&
                   wb_task_add_input(task, name, blob, error);
    *are_current = fetched && wb_features_are_current(path);
    if (!*are_current)
        unlink(path);
    free(name);
    free(path);
    return fetched || !wb_is_transient(error);
}

static bool add_listening_inputs(wb_task *task, const char *id, wb_error *error) {
    char analysis[WB_HASH_SIZE];
    if (!wb_store_track_part(task->store, id, "analysis", analysis, error))
        return false;
    return wb_task_add_input(task, "analysis", analysis, error) &&
           wb_task_add_input(task, "source", id, error);
}

static bool listen_if_stale(wb_lease *lease, wb_task *task, const char *id, wb_error *error) {
    bool are_current;
    if (!try_features(task, "track", id, &are_current, error))
        return false;
    if (are_current)
        return true;
    double began = wb_now();
    wb_log("track %s is being heard again", id);
    if (!add_listening_inputs(task, id, error))
        return false;
    wb_lease_watch_task(lease, task);
    json_t *arguments = wb_stored_track_arguments(lease->service, "listen", id, error);
    json_t *answer = arguments ? wb_task_run(task, arguments, error) : NULL;
    if (!answer)
        return false;
    bool analysis_is_dated = json_is_true(json_object_get(answer, "analysis_is_dated"));
    json_decref(answer);
    char *path = wb_format("%s/features", task->outputs);
    bool ok = wb_store_replace_features(task->store, lease->claim, path, analysis_is_dated, error);
    free(path);
    if (ok)
        wb_log("track %s has new features after %.1f s", id, wb_now() - began);
    return ok;
}

/* Returns the settings of a stored flattened recipe, or NULL. */
static json_t *fetch_settings(wb_task *task, const char *recipe_blob, wb_error *error) {
    if (!wb_task_add_input(task, "recipe", recipe_blob, error))
        return NULL;
    char *path = wb_task_input_path(task, "recipe");
    json_t *recipe = wb_read_json_file(path, error);
    free(path);
    if (!recipe)
        return NULL;
    json_t *settings = wb_analysis_settings(recipe);
    json_decref(recipe);
    return settings;
}

static bool run_recovery(wb_task *task, const char *id, json_t *settings, const char *timeline_blob,
                         wb_error *error) {
    bool are_current;
    if (!try_features(task, "track", id, &are_current, error))
        return false;
    if (!are_current)
        return wb_fail_as(error, WB_ERROR_BUSY, "the track's features have changed again; try again");
    if (!wb_task_add_input(task, "timeline", timeline_blob, error))
        return false;
    json_t *plan = wb_plan_analysis(task, "track", id, settings, true, error);
    if (!plan)
        return false;
    json_t *arguments =
        wb_json_pack("{ss sO sf}", "kind", "recover", "track", plan, "cpu_seconds", RECOVERY_CPU_SECONDS);
    json_t *answer = wb_task_run(task, arguments, error);
    bool ok = answer && wb_keep_derived_analyses(task, id, plan, error);
    json_decref(answer);
    json_decref(plan);
    return ok;
}

/* `saved` has the blobs of a "recipe", and of a "timeline" that was made from it. */
static bool recover_if_missing(wb_task *task, const char *id, const json_t *saved, wb_error *error) {
    json_t *settings = fetch_settings(task, text_of(saved, "recipe"), error);
    if (!settings)
        return false;
    bool ok = wb_has_stored_analysis(task->store, id, settings, error);
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        ok = run_recovery(task, id, settings, text_of(saved, "timeline"), error);
    json_decref(settings);
    return ok;
}

/* Release 1 kept no analysis for a revision with settings. Each is recovered from the revision's own level.
 */
static bool recover_analyses(wb_lease *lease, const char *id, wb_error *error) {
    wb_store *store = lease->service->store;
    json_t *recipes = wb_store_track_recipes(store, id, error);
    bool ok = recipes != NULL;
    for (size_t i = 0; ok && i < json_array_size(recipes); i++) {
        wb_task task;
        ok = wb_task_begin(&task, store, error);
        wb_lease_watch_task(lease, &task);
        if (ok)
            ok = recover_if_missing(&task, id, json_array_get(recipes, i), error);
        wb_task_end(&task);
    }
    json_decref(recipes);
    return ok;
}

static bool run_steps(wb_lease *lease, const char *id, wb_error *error) {
    wb_store *store = lease->service->store;
    wb_task task;
    bool ok = wb_task_begin(&task, store, error) && listen_if_stale(lease, &task, id, error);
    wb_task_end(&task);
    return ok && recover_analyses(lease, id, error) && wb_store_finish_refresh(store, lease->claim, error);
}

static bool renew_refresh(wb_store *store, const json_t *claim, double share, wb_error *error) {
    (void)share;
    return wb_store_renew_refresh(store, claim, error);
}

static bool run_steps_in_slot(wb_lease *lease, const char *id, wb_error *error) {
    if (!wb_take_slot(&lease->service->slots, WB_SLOT_TRACK, NULL, error))
        return false;
    bool ok = run_steps(lease, id, error);
    wb_release_slot(&lease->service->slots, WB_SLOT_TRACK);
    return ok;
}

/* Fails as not found if someone else is doing it. Workers are few, but a request must take a slot for its
 * children. */
static bool refresh(wb_service *service, const char *id, bool is_for_request, wb_error *error) {
    json_t *claim = wb_store_claim_refresh(service->store, id, service->features_version,
                                           service->options.lease_seconds, error);
    if (!claim)
        return false;
    wb_lease lease;
    bool ok = wb_lease_begin(&lease, service, claim, renew_refresh, error);
    if (ok && is_for_request)
        ok = run_steps_in_slot(&lease, id, error);
    else if (ok)
        ok = run_steps(&lease, id, error);
    wb_lease_end(&lease);
    if (!ok) {
        static const wb_work_words words = {"could not be heard again",
                                            "this needs the track to be heard again, which failed"};
        wb_abandon_track_work(service->store, claim, wb_store_abandon_refresh, words, error);
    }
    json_decref(claim);
    return ok;
}

bool wb_refresh_next_track(wb_service *service, wb_error *error) {
    char id[WB_HASH_SIZE];
    if (!wb_store_next_stale_track(service->store, service->features_version, id, error))
        return false;
    if (refresh(service, id, false, error))
        return true;
    return error->kind == WB_ERROR_NOT_FOUND || error->kind == WB_ERROR_CONFLICT;
}

/* Adds the features if both their record and their file say that they are current. */
static bool try_recorded_features(const wb_service *service, wb_task *task, const char *role, const char *id,
                                  bool *are_current, bool *analysis_is_dated, wb_error *error) {
    json_t *record = wb_store_features_record(service->store, id, error);
    if (!record)
        return false;
    *are_current = strcmp(text_of(record, "version"), service->features_version) == 0;
    *analysis_is_dated = json_is_true(json_object_get(record, "analysis_is_dated"));
    json_decref(record);
    if (!*are_current)
        return true;
    if (!try_features(task, role, id, are_current, error))
        return false;
    /* The record was wrong. Once it says so, a worker finishes the work even if this request does not. */
    return *are_current || wb_store_forget_features_version(service->store, id, error);
}

bool wb_add_current_features(wb_service *service, wb_task *task, const char *role, const char *id,
                             bool *analysis_is_dated, wb_error *error) {
    int refreshes = 0;
    while (true) {
        bool are_current;
        if (!try_recorded_features(service, task, role, id, &are_current, analysis_is_dated, error))
            return false;
        if (are_current)
            return true;
        if (service->stopping || refreshes == MOST_REFRESHES)
            return wb_fail_as(error, WB_ERROR_BUSY, "the track is being heard again; try again");
        if (refresh(service, id, true, error))
            refreshes++;
        else if (error->kind == WB_ERROR_NOT_FOUND)
            wb_sleep_unless_stopping(service, POLL_SECONDS);
        else
            return false;
    }
}
