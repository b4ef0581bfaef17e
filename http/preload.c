#include "http/preload.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/json_write.h"
#include "host/system/file.h"
#include "http/work/designs.h"

enum { LONGEST_STEM = 48 };

static void name_after(const char *file, const char *id, char name[WB_NAME_SIZE]) {
    const char *dot = strrchr(file, '.');
    size_t length = 0;
    for (const char *at = file; *at && at != dot && length < LONGEST_STEM; at++)
        if (isalnum((unsigned char)*at))
            name[length++] = (char)tolower((unsigned char)*at);
        else if (length && name[length - 1] != '-')
            name[length++] = '-';
    name[length - (length && name[length - 1] == '-')] = '\0';
    if (!*name)
        snprintf(name, WB_NAME_SIZE, "track-%.8s", id);
}

bool wb_preload_track(wb_service *service, const char *path, char id[WB_HASH_SIZE], char name[WB_NAME_SIZE],
                      wb_error *error) {
    const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    wb_buffer bytes = {0};
    char *folder = wb_read_file(path, (size_t)service->options.most_bytes, &bytes, error)
                       ? wb_store_scratch(service->store, error)
                       : NULL;
    bool ok = folder != NULL, queued;
    if (folder) {
        char *copy = wb_format("%s/upload", folder);
        wb_hash_bytes(bytes.items, bytes.count, id);
        name_after(file, id, name);
        ok = wb_write_file(copy, bytes.items, bytes.count, error) &&
             wb_store_add_track(service->store, copy, id, file, INT_MAX, &queued, error);
        wb_remove_tree(folder);
        free(copy);
    }
    /* Another song with the same file name gets a level of its own. */
    json_t *level = ok ? wb_store_level(service->store, name, &(wb_error){0}) : NULL;
    if (level && strcmp(json_string_value(json_object_get(level, "track")), id) != 0)
        snprintf(name + strlen(name), WB_NAME_SIZE - strlen(name), "-%.8s", id);
    wb_wake_workers(service);
    json_decref(level);
    free(folder);
    free(bytes.items);
    return ok;
}

bool wb_preload_level(wb_service *service, const char *id, const char *name, wb_error *error) {
    json_t *track = wb_store_track(service->store, id, error),
           *level = wb_store_level(service->store, name, &(wb_error){0});
    const char *status = json_string_value(json_object_get(track, "status"));
    bool ok = track && (!strcmp(status, "ready") ||
                        (strcmp(status, "failed")
                             ? wb_fail_as(error, WB_ERROR_BUSY, "not ready")
                             : wb_fail(error, "%s", json_string_value(json_object_get(track, "error")))));
    if (ok && !level) {
        json_t *body = wb_json_pack("{ss}", "track", id);
        level = wb_save_level(service, name, 0, NULL, body, error);
        ok = level && wb_store_publish(service->store, name, WB_EXPECT_ANYTHING,
                                       json_integer_value(json_object_get(level, "revision")), error);
        json_decref(body);
    }
    json_decref(track);
    json_decref(level);
    return ok;
}
