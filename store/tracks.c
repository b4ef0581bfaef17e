/* Tracks. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "host/system/errors.h"
#include "store/holds.h"

static const char no_track[] = "there is no track with that id";

static bool has_room(wb_store *store, int most_queued, wb_error *error) {
    json_t *row = wb_query_one(store->writer, "count_queued", NULL, "", error);
    bool ok =
        row && (wb_column_number(row, "count") < most_queued ||
                wb_fail_as(error, WB_ERROR_BUSY,
                           "the queue is at its limit of %d waiting tracks; try again later", most_queued));
    json_decref(row);
    return ok;
}

/* Whether the track is new or has failed, and so is to be queued. Fails if it is, and there is no room. */
static bool needs_queueing(wb_store *store, const char *id, int most_queued, bool *needs, wb_error *error) {
    json_t *known = wb_query(store->writer, "find_tracks", wb_key_values(id), error);
    *needs = !json_array_size(known) || !strcmp(wb_column_text(json_array_get(known, 0), "status"), "failed");
    json_decref(known);
    return known && (!*needs || has_room(store, most_queued, error));
}

bool wb_store_add_track(wb_store *store, const char *path, const char *id, const char *name, int most_queued,
                        bool *queued, wb_error *error) {
    struct stat status;
    bool ok = (!stat(path, &status) || wb_fail_system(error, "%s", path)) &&
              needs_queueing(store, id, most_queued, queued, error);
    if (!ok || !*queued)
        return ok;
    wb_intake intake;
    if ((ok = wb_take_in_file(store, "source", path, id, &intake, error))) {
        ok = wb_begin(store->writer, id, error) && needs_queueing(store, id, most_queued, queued, error) &&
             (!*queued || (wb_adopt_parts(store, id, &intake, error) &&
                           wb_execute(store->writer, "queue_track",
                                      wb_json_pack("{ss so sI}", "id", id, "name", wb_json_clean_string(name),
                                                   "bytes", (json_int_t)status.st_size),
                                      error) &&
                           wb_execute(store->writer, "announce_job", NULL, error)));
        ok = wb_end(store->writer, ok, error);
    }
    wb_end_intake(store, &intake, ok && *queued);
    return ok;
}

json_t *wb_store_track(wb_store *store, const char *id, wb_error *error) {
    return wb_query_one(store->reader, "find_tracks", wb_key_values(id), no_track, error);
}

json_t *wb_store_tracks(wb_store *store, wb_page page, wb_error *error) {
    return wb_query(store->reader, "find_tracks", wb_page_values(page), error);
}

json_t *wb_store_track_counts(wb_store *store, wb_error *error) {
    return wb_query(store->reader, "count_tracks", NULL, error);
}

bool wb_store_track_part(wb_store *store, const char *id, const char *part, char blob[WB_HASH_SIZE],
                         wb_error *error) {
    json_t *track = wb_store_track(store, id, error), *row = NULL;
    const char *status = wb_column_text(track, "status");
    if (status && !strcmp(status, "failed"))
        wb_error_set(error, WB_ERROR_CONFLICT, "the track could not be analysed: %s",
                     wb_column_text(track, "error"));
    else if (status && strcmp(status, "ready") != 0)
        wb_error_set(error, WB_ERROR_CONFLICT, "the track is still %s; wait until its status is \"ready\"",
                     status);
    else if (status)
        row = wb_query_one(store->reader, "find_part", wb_json_pack("{ss ss}", "owner", id, "part", part),
                           no_track, error);
    if (row)
        snprintf(blob, WB_HASH_SIZE, "%s", wb_column_text(row, "blob"));
    json_decref(track);
    json_decref(row);
    return row != NULL;
}

bool wb_store_rename_track(wb_store *store, const char *id, const char *title, wb_error *error) {
    return wb_execute_one(store->writer, "rename_track",
                          wb_json_pack("{ss so}", "id", id, "title", wb_json_clean_string(title)), no_track,
                          error);
}

bool wb_store_delete_track(wb_store *store, const char *id, wb_error *error) {
    json_t *track = NULL;
    bool ok =
        wb_begin(store->writer, id, error) &&
        (track = wb_query_one(store->writer, "find_tracks", wb_key_values(id), no_track, error)) &&
        (!wb_column_number(track, "levels") ||
         wb_fail_as(error, WB_ERROR_CONFLICT, "the track is in use by %lld of the levels; delete them first",
                    wb_column_number(track, "levels"))) &&
        wb_execute(store->writer, "delete_track", json_incref(track), error) &&
        wb_drop_parts(store, id, error);
    if ((ok = wb_end(store->writer, ok, error)))
        wb_store_collect(store);
    json_decref(track);
    return ok;
}
