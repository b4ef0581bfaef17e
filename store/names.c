#include "store/names.h"

#include <stdio.h>

#include "host/system/fold.h"
#include "store/parameters.h"
#include "store/random_name.h"

/* `track` has an "id", a "title" and a file's "name". */
static json_t *indexed_row(const json_t *track) {
    char *title = wb_fold_text(wb_column_text(track, "title"));
    char *file = wb_fold_text(wb_column_text(track, "name"));
    json_t *row = wb_json_pack("{ss ss++ sI}", "id", wb_column_text(track, "id"), "names", title, " ", file,
                               "title_bytes", (json_int_t)strlen(title));
    free(title);
    free(file);
    return row;
}

bool wb_index_track(wb_store *store, const char *id, wb_error *error) {
    json_t *track = wb_query_one(store->writer, "find_tracks", wb_key_parameters(id),
                                 "the track has been deleted", error);
    bool ok = track && wb_execute(store->writer, "index_track", indexed_row(track), error);
    json_decref(track);
    return ok;
}

bool wb_index_level(wb_store *store, json_t *state, wb_error *error) {
    return wb_execute(store->writer, "index_level", json_incref(state), error);
}

/* Within a transaction. */
static bool index_missing_tracks(wb_store *store, wb_error *error) {
    char after[WB_HASH_SIZE] = "";
    while (true) {
        json_t *page =
            wb_query(store->writer, "unindexed_tracks", wb_json_pack("{ss}", "after", after), error);
        size_t count = json_array_size(page);
        bool ok = page != NULL;
        for (size_t i = 0; ok && i < count; i++) {
            const json_t *track = json_array_get(page, i);
            snprintf(after, sizeof after, "%s", wb_column_text(track, "id"));
            ok = wb_execute(store->writer, "index_new_track", indexed_row(track), error);
        }
        json_decref(page);
        if (!ok || count == 0)
            return ok;
    }
}

static bool index_missing_levels(wb_store *store, wb_error *error) {
    if (!wb_execute_one(store->writer, "unindexed_level", NULL, "", error))
        return error->kind == WB_ERROR_NOT_FOUND;
    return wb_execute(store->writer, "index_new_levels", NULL, error);
}

/* Two processes may do this at once, so each takes a key that is only its own. */
bool wb_index_missing_names(wb_store *store, wb_error *error) {
    char key[WB_HASH_SIZE];
    wb_random_name(key);
    bool ok = wb_begin_transaction(store->writer, key, error) && wb_lift_time_limits(store->writer, error) &&
              index_missing_tracks(store, error) && index_missing_levels(store, error);
    return wb_end_transaction(store->writer, ok, error);
}
