#include "http/preload.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

#include "base/json_write.h"
#include "host/system/file.h"
#include "http/jobs/designs.h"

/* This leaves room within a name's 64 letters for a dash and the start of the track's id. */
enum { LONGEST_STEM = 48 };

/* "My Song (live).mp3" gives "my-song-live". */
static void name_from_file(const char *file, const char *id, char name[WB_NAME_SIZE]) {
    const char *dot = strrchr(file, '.');
    size_t stem_length = dot ? (size_t)(dot - file) : strlen(file);
    size_t length = 0;
    for (size_t i = 0; i < stem_length && length < LONGEST_STEM; i++) {
        unsigned char letter = (unsigned char)file[i];
        bool follows_word = length > 0 && name[length - 1] != '-';
        if (!isalnum(letter) && !follows_word)
            continue;
        name[length] = (char)(isalnum(letter) ? tolower(letter) : '-');
        length++;
    }
    if (length > 0 && name[length - 1] == '-')
        length--;
    name[length] = '\0';
    if (length == 0)
        snprintf(name, WB_NAME_SIZE, "track-%.8s", id);
}

/* Another song with the same file name gets a level of its own. */
static void make_name_unique(wb_store *store, const char *id, char name[WB_NAME_SIZE]) {
    wb_error ignored;
    json_t *level = wb_store_level(store, name, &ignored);
    if (level && strcmp(json_string_value(json_object_get(level, "track")), id) != 0) {
        size_t length = strlen(name);
        snprintf(name + length, WB_NAME_SIZE - length, "-%.8s", id);
    }
    json_decref(level);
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

bool wb_preload_track(wb_service *service, const char *path, char id[WB_HASH_SIZE], char name[WB_NAME_SIZE],
                      wb_error *error) {
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    wb_buffer bytes = {0};
    if (!wb_read_file(path, (size_t)service->options.most_bytes, &bytes, error))
        return false;
    wb_hash_bytes(bytes.items, bytes.count, id);
    bool stored = store_copy(service->store, &bytes, id, file, error);
    free(bytes.items);
    if (!stored)
        return false;
    name_from_file(file, id, name);
    make_name_unique(service->store, id, name);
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
    json_t *revision = wb_save_level(service, &change, body, error);
    json_decref(body);
    if (!revision)
        return false;
    long long number = json_integer_value(json_object_get(revision, "revision"));
    json_decref(revision);
    change.expected = WB_EXPECT_ANYTHING;
    return wb_store_publish(service->store, &change, number, error);
}

bool wb_preload_level(wb_service *service, const char *id, const char *name, wb_error *error) {
    json_t *track = wb_store_track(service->store, id, error);
    bool is_ready = track && check_ready(track, error);
    json_decref(track);
    if (!is_ready)
        return false;
    json_t *level = wb_store_level(service->store, name, error);
    if (!level)
        return publish_new_level(service, id, name, error);
    json_decref(level);
    return true;
}
