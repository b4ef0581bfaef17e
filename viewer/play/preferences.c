#include "viewer/play/preferences.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/file.h"

/* The caller frees it. */
static char *preferences_path(void) {
    const char *config_folder = getenv("XDG_CONFIG_HOME");
    if (config_folder && config_folder[0] != '\0')
        return wb_format("%s/warpbeat/viewer.json", config_folder);
    const char *home = getenv("HOME");
    return wb_format("%s/.config/warpbeat/viewer.json", home ? home : ".");
}

double wb_load_latency(void) {
    char *path = preferences_path();
    json_t *json = json_load_file(path, 0, NULL);
    double milliseconds = json_number_value(json_object_get(json, "latency_ms"));
    json_decref(json);
    free(path);
    return wb_clamp(milliseconds, -WB_MOST_LATENCY_MS, WB_MOST_LATENCY_MS) / 1e3;
}

static bool write_preferences(const char *path, const json_t *json, wb_error *error) {
    char *folder = wb_path_beside(path, ".");
    bool has_folder = wb_make_folders(folder, error);
    free(folder);
    if (!has_folder)
        return false;

    wb_buffer text = {0};
    wb_json_write(json, &text);
    bool ok = wb_write_file(path, text.items, text.count, error);
    WB_CLEAR(&text);
    return ok;
}

bool wb_save_latency(double seconds, wb_error *error) {
    char *path = preferences_path();
    json_t *json = wb_json_pack("{ss si}", "format", "warpbeat.viewer", "version", 1);
    /* Keys that a later version wrote are kept. */
    json_t *saved = json_load_file(path, 0, NULL);
    json_object_update_new(json, saved);
    json_object_set_new(json, "latency_ms", json_integer(lround(seconds * 1e3)));
    bool ok = write_preferences(path, json, error);
    json_decref(json);
    free(path);
    return ok;
}
