#include "viewer/play/preferences.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "viewer/view.h"

/* The caller frees it. */
static char *preferences_path(void) {
    const char *config_folder = getenv("XDG_CONFIG_HOME");
    if (config_folder && config_folder[0] != '\0')
        return wb_format("%s/warpbeat/viewer.json", config_folder);
    const char *home = getenv("HOME");
    return wb_format("%s/.config/warpbeat/viewer.json", home ? home : ".");
}

static double load_number(const char *key, double fallback) {
    char *path = preferences_path();
    json_t *json = json_load_file(path, 0, NULL);
    const json_t *saved = json_object_get(json, key);
    double value = json_is_number(saved) ? json_number_value(saved) : fallback;
    json_decref(json);
    free(path);
    return value;
}

double wb_load_latency(void) {
    return wb_clamp(load_number("latency_ms", 0), -WB_MOST_LATENCY_MS, WB_MOST_LATENCY_MS) / 1e3;
}

int wb_load_scroll_speed(void) {
    return (int)wb_clamp(load_number("scroll_speed", WB_USUAL_SCROLL), WB_SLOWEST_SCROLL, WB_FASTEST_SCROLL);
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

static bool save_number(const char *key, long value, wb_error *error) {
    char *path = preferences_path();
    json_t *json = wb_json_pack("{ss si}", "format", "warpbeat.viewer", "version", 1);
    /* Keys that a later version wrote are kept. */
    json_t *saved = json_load_file(path, 0, NULL);
    json_object_update_new(json, saved);
    json_object_set_new(json, key, json_integer(value));
    bool ok = write_preferences(path, json, error);
    json_decref(json);
    free(path);
    return ok;
}

bool wb_save_latency(double seconds, wb_error *error) {
    return save_number("latency_ms", lround(seconds * 1e3), error);
}

bool wb_save_scroll_speed(int speed, wb_error *error) {
    return save_number("scroll_speed", speed, error);
}
