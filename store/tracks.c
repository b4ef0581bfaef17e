/* Tracks: uploaded audio, and the parts that analysing it adds. */
#include <stdio.h>
#include <sys/stat.h>

#include "host/system/errors.h"
#include "store/holds.h"
#include "store/names.h"
#include "store/parameters.h"

#define NO_TRACK "there is no track with that id"

typedef struct {
    const char *id;
    const char *name;
    long long bytes;
    int most_queued;
} new_track;

static bool check_queue_has_room(wb_store *store, int most_queued, wb_error *error) {
    json_t *row = wb_query_one(store->writer, "count_queued", NULL, "", error);
    if (!row)
        return false;
    long long count = wb_column_number(row, "count");
    json_decref(row);
    if (count >= most_queued)
        return wb_fail_as(error, WB_ERROR_BUSY,
                          "the queue is at its limit of %d waiting tracks; try again later", most_queued);
    return true;
}

/* A track is to be queued if it is new or has failed. Fails if it is to be, and there is no room. */
static bool decide_queueing(wb_store *store, const new_track *track, bool *should_queue, wb_error *error) {
    json_t *rows = wb_query(store->writer, "find_tracks", wb_key_parameters(track->id), error);
    if (!rows)
        return false;
    const char *status = wb_column_text(json_array_get(rows, 0), "status");
    *should_queue = !status || strcmp(status, "failed") == 0;
    json_decref(rows);
    if (!*should_queue)
        return true;
    return check_queue_has_room(store, track->most_queued, error);
}

/* Within a transaction. It decides again, since the same file may have arrived while this one was staged. */
static bool queue_track(wb_store *store, const new_track *track, const wb_staged_parts *staged, bool *queued,
                        wb_error *error) {
    if (!decide_queueing(store, track, queued, error))
        return false;
    if (!*queued)
        return true;
    if (!wb_attach_parts(store, track->id, staged, error))
        return false;
    json_t *row = wb_json_pack("{ss so sI}", "id", track->id, "name", wb_json_clean_string(track->name),
                               "bytes", (json_int_t)track->bytes);
    return wb_execute(store->writer, "queue_track", row, error) && wb_index_track(store, track->id, error) &&
           wb_execute(store->writer, "announce_job", NULL, error);
}

bool wb_store_add_track(wb_store *store, const char *path, const char *id, const char *name, int most_queued,
                        bool *queued, wb_error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return wb_fail_system(error, "%s", path);
    new_track track = {.id = id, .name = name, .bytes = status.st_size, .most_queued = most_queued};
    if (!decide_queueing(store, &track, queued, error))
        return false;
    if (!*queued)
        return true;
    wb_staged_parts staged;
    bool ok = wb_stage_file(store, "source", path, id, &staged, error);
    if (ok) {
        ok = wb_begin_transaction(store->writer, id, error) &&
             queue_track(store, &track, &staged, queued, error);
        ok = wb_end_transaction(store->writer, ok, error);
    }
    wb_end_staging(store, &staged, ok && *queued);
    return ok;
}

json_t *wb_store_track(wb_store *store, const char *id, wb_error *error) {
    return wb_query_one(store->reader, "find_tracks", wb_key_parameters(id), NO_TRACK, error);
}

json_t *wb_store_track_counts(wb_store *store, wb_error *error) {
    return wb_query(store->reader, "count_tracks", NULL, error);
}

static bool check_ready(const json_t *track, wb_error *error) {
    const char *status = wb_column_text(track, "status");
    if (strcmp(status, "failed") == 0)
        return wb_fail_as(error, WB_ERROR_CONFLICT, "the track could not be analysed: %s",
                          wb_column_text(track, "error"));
    if (strcmp(status, "ready") != 0)
        return wb_fail_as(error, WB_ERROR_CONFLICT,
                          "the track is still %s; wait until its status is \"ready\"", status);
    return true;
}

static bool find_part(wb_database *database, const char *id, const char *part, char blob[WB_HASH_SIZE],
                      wb_error *error) {
    json_t *parameters = wb_json_pack("{ss ss}", "owner", id, "part", part);
    json_t *row = wb_query_one(database, "find_part", parameters, NO_TRACK, error);
    if (!row)
        return false;
    snprintf(blob, WB_HASH_SIZE, "%s", wb_column_text(row, "blob"));
    json_decref(row);
    return true;
}

bool wb_store_track_part(wb_store *store, const char *id, const char *part, char blob[WB_HASH_SIZE],
                         wb_error *error) {
    json_t *track = wb_store_track(store, id, error);
    bool is_ready = track && check_ready(track, error);
    json_decref(track);
    return is_ready && find_part(store->reader, id, part, blob, error);
}

/* Within a transaction. */
static bool attach_track_parts(wb_store *store, const char *id, const wb_staged_parts *staged,
                               wb_error *error) {
    if (!wb_execute_one(store->writer, "find_tracks", wb_key_parameters(id), "the track has been deleted",
                        error) ||
        !wb_attach_parts(store, id, staged, error))
        return false;
    const char *part;
    json_t *staged_blob;
    json_object_foreach (staged->parts, part, staged_blob) {
        char blob[WB_HASH_SIZE];
        if (!find_part(store->writer, id, part, blob, error))
            return false;
        if (strcmp(blob, json_string_value(staged_blob)) != 0)
            return wb_fail_as(error, WB_ERROR_BUSY,
                              "someone else changed the track at the same moment; try again");
    }
    return true;
}

bool wb_store_add_track_parts(wb_store *store, const char *id, const char *folder, wb_error *error) {
    wb_staged_parts staged;
    bool ok = wb_stage_folder(store, folder, &staged, error);
    if (ok) {
        ok = wb_begin_transaction(store->writer, id, error) && attach_track_parts(store, id, &staged, error);
        ok = wb_end_transaction(store->writer, ok, error);
    }
    wb_end_staging(store, &staged, ok);
    return ok;
}

bool wb_store_rename_track(wb_store *store, const char *id, const char *title, wb_error *error) {
    json_t *parameters = wb_json_pack("{ss so}", "id", id, "title", wb_json_clean_string(title));
    bool ok = wb_begin_transaction(store->writer, id, error) &&
              wb_execute_one(store->writer, "rename_track", json_incref(parameters), NO_TRACK, error) &&
              wb_index_track(store, id, error);
    json_decref(parameters);
    return wb_end_transaction(store->writer, ok, error);
}

/* Within a transaction. */
static bool delete_track(wb_store *store, const char *id, wb_error *error) {
    json_t *track = wb_query_one(store->writer, "find_tracks", wb_key_parameters(id), NO_TRACK, error);
    if (!track)
        return false;
    long long level_count = wb_column_number(track, "levels");
    json_decref(track);
    if (level_count > 0)
        return wb_fail_as(error, WB_ERROR_CONFLICT,
                          "the track is in use by %lld of the levels; delete them first", level_count);
    return wb_execute(store->writer, "delete_track", wb_json_pack("{ss}", "id", id), error) &&
           wb_drop_parts(store, id, error);
}

bool wb_store_delete_track(wb_store *store, const char *id, wb_error *error) {
    bool ok = wb_begin_transaction(store->writer, id, error) && delete_track(store, id, error);
    if (!wb_end_transaction(store->writer, ok, error))
        return false;
    wb_store_collect_garbage(store);
    return true;
}
