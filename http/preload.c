#include "http/preload.h"

#include <limits.h>
#include <stdio.h>

#include "base/json_write.h"
#include "host/system/file.h"
#include "http/jobs/designs.h"

/* Whether a level has the name or the alias. If that level is of this track, `name` becomes its own name. */
typedef enum { NAME_IS_FREE, NAME_IS_OURS, NAME_IS_TAKEN } name_use;

static name_use look_up(wb_store *store, const char *id, char name[WB_NAME_SIZE]) {
    char own_name[WB_NAME_SIZE];
    memcpy(own_name, name, WB_NAME_SIZE);
    wb_error ignored;
    wb_store_resolve_alias(store, own_name, sizeof own_name, &ignored);
    json_t *level = wb_store_level(store, own_name, &ignored);
    if (!level)
        return NAME_IS_FREE;
    bool is_ours = strcmp(json_string_value(json_object_get(level, "track")), id) == 0;
    json_decref(level);
    if (is_ours)
        memcpy(name, own_name, WB_NAME_SIZE);
    return is_ours ? NAME_IS_OURS : NAME_IS_TAKEN;
}

/* Another song with the same file name gets a level of its own. Returns whether the track has that level
 * already. */
static bool settle_name(wb_store *store, const char *id, char name[WB_NAME_SIZE]) {
    if (look_up(store, id, name) == NAME_IS_TAKEN)
        wb_set_name_apart(name, id);
    return look_up(store, id, name) == NAME_IS_OURS;
}

/* The level answers both to today's name and to the first release's, and keeps whichever it has already. */
static void choose_names(wb_store *store, const char *path, wb_preloaded *preloaded) {
    char today[WB_NAME_SIZE] = "";
    char first[WB_NAME_SIZE] = "";
    wb_level_name_of_file(path, today);
    wb_first_level_name_of_file(path, preloaded->id, first);
    bool has_today = settle_name(store, preloaded->id, today);
    bool keeps_first = settle_name(store, preloaded->id, first) && !has_today;
    memcpy(preloaded->name, keeps_first ? first : today, WB_NAME_SIZE);
    memcpy(preloaded->alias, keeps_first ? today : first, WB_NAME_SIZE);
}

/* The store links to the file that it is given, so it gets a copy that the user cannot change. */
static bool store_copy(wb_store *store, const wb_buffer *bytes, const char *id, const char *file,
                       wb_error *error) {
    char *folder = wb_store_scratch(store, error);
    if (!folder)
        return false;
    char *copy = wb_format("%s/upload", folder);
    bool queued;
    bool ok = wb_write_file(copy, bytes->items, bytes->count, error) &&
              wb_store_add_track(store, copy, id, file, INT_MAX, &queued, error);
    free(copy);
    wb_store_remove_scratch(folder);
    return ok;
}

bool wb_preload_track(wb_service *service, const char *path, wb_preloaded *preloaded, wb_error *error) {
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    wb_buffer bytes = {0};
    if (!wb_read_file(path, (size_t)service->options.most_bytes, &bytes, error))
        return false;
    wb_hash_bytes(bytes.items, bytes.count, preloaded->id);
    bool stored = store_copy(service->store, &bytes, preloaded->id, file, error);
    free(bytes.items);
    if (!stored)
        return false;
    choose_names(service->store, path, preloaded);
    wb_wake_workers(service);
    return true;
}

static bool check_ready(const json_t *track, wb_error *error) {
    const char *status = json_string_value(json_object_get(track, "status"));
    if (strcmp(status, "failed") == 0)
        return wb_fail(error, "%s", json_string_value(json_object_get(track, "error")));
    if (strcmp(status, "ready") != 0)
        return wb_fail_as(error, WB_ERROR_BUSY, "not ready");
    return true;
}

static bool publish_new_level(wb_service *service, const char *id, const char *name, wb_error *error) {
    json_t *body = wb_json_pack("{ss}", "track", id);
    wb_level_change change = wb_level_change_defaults(name);
    change.expected = 0;
    json_t *revision = wb_save_level(service, NULL, &change, body, error);
    json_decref(body);
    if (!revision)
        return false;
    long long number = json_integer_value(json_object_get(revision, "revision"));
    json_decref(revision);
    change.expected = WB_EXPECT_ANYTHING;
    bool ok = wb_store_publish(service->store, &change, number, error);
    wb_wake_workers(service); /* its audio is urgent now */
    return ok;
}

bool wb_preload_level(wb_service *service, wb_preloaded *preloaded, wb_error *error) {
    json_t *track = wb_store_track(service->store, preloaded->id, error);
    bool is_ready = track && check_ready(track, error);
    json_decref(track);
    if (!is_ready)
        return false;
    json_t *level = wb_store_level(service->store, preloaded->name, error);
    bool ok = level || publish_new_level(service, preloaded->id, preloaded->name, error);
    preloaded->is_published = !level || json_is_integer(json_object_get(level, "published"));
    json_decref(level);
    wb_error ignored; /* if another level has had that name, it stays that one's */
    if (ok && strcmp(preloaded->alias, preloaded->name) != 0)
        wb_store_add_alias(service->store, preloaded->name, preloaded->alias, &ignored);
    return ok;
}
