#include "viewer/play/preferences.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/file.h"

static char *file_name(void) {
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    return config && *config ? wb_format("%s/warpbeat/viewer.json", config)
                             : wb_format("%s/.config/warpbeat/viewer.json", home ? home : ".");
}

double wb_remembered_latency(void) {
    char *path = file_name();
    json_t *json = json_load_file(path, 0, NULL);
    double milliseconds = json_number_value(json_object_get(json, "latency_ms"));
    json_decref(json);
    free(path);
    return wb_clamp(milliseconds, -500, 500) / 1e3;
}

/* Keys that a later version wrote are kept. */
bool wb_remember_latency(double seconds, wb_error *error) {
    char *path = file_name(), *folder = wb_path_beside(path, ".");
    json_t *json = wb_json_pack("{ss si}", "format", "warpbeat.viewer", "version", 1);
    json_object_update_new(json, json_load_file(path, 0, NULL));
    json_object_set_new(json, "latency_ms", json_integer(lround(seconds * 1e3)));
    wb_buffer text = {0};
    wb_json_write(json, &text);
    bool ok = wb_make_folders(folder, error) && wb_write_file(path, text.items, text.count, error);
    json_decref(json);
    free(text.items);
    free(folder);
    free(path);
    return ok;
}
