#include "viewer/saved/settings_file.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/pipeline/pipeline.h"
#include "host/system/file.h"

#define SETTINGS_FORMAT "warpbeat.viewer"
enum { SETTINGS_VERSION = 1 };

char *wb_settings_path(void) {
    return wb_format("%s/warpbeat/viewer.json", g_get_user_config_dir());
}

static json_t *read_object(const char *path, wb_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0)
        return wb_must(json_object());
    json_t *json = wb_read_json_file(path, error);
    if (json && !json_is_object(json)) {
        wb_error_set(error, WB_ERROR_INPUT, "%s: must be a JSON object", path);
        json_decref(json);
        return NULL;
    }
    return json;
}

json_t *wb_read_settings_file(wb_error *error) {
    char *path = wb_settings_path();
    json_t *json = read_object(path, error);
    free(path);
    return json;
}

static bool update_file(const char *path, const char *key, json_t *value, wb_error *error) {
    json_t *saved = read_object(path, error);
    if (!saved)
        return false;
    json_t *json = wb_json_pack("{ss si}", "format", SETTINGS_FORMAT, "version", SETTINGS_VERSION);
    json_object_update_new(json, saved);
    json_object_set(json, key, value);
    bool ok = wb_write_json_file(path, json, error);
    json_decref(json);
    return ok;
}

bool wb_save_to_settings_file(const char *key, json_t *value, wb_error *error) {
    char *path = wb_settings_path();
    char *folder = wb_path_beside(path, ".");
    bool ok = wb_make_folders(folder, error);
    if (ok) {
        /* The lock is on the folder, because the file is replaced. */
        int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (lock >= 0)
            flock(lock, LOCK_EX);
        ok = update_file(path, key, value, error);
        if (lock >= 0)
            close(lock);
    }
    json_decref(value);
    free(folder);
    free(path);
    return ok;
}
