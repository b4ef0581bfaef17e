#include "level/loader.h"

void *wb_loader_take(wb_level *level, const wb_json *place, size_t *count, size_t size) {
    void *items = wb_arena_take(&level->arena, *count, size);
    if (!items) {
        wb_json_fail(place, "out of memory");
        *count = 0;
    }
    return items;
}

const char *wb_loader_keep(wb_level *level, const wb_json *place, const char *text) {
    if (!*text)
        return "";
    const char *copy = wb_arena_text(&level->arena, text);
    if (copy)
        return copy;
    wb_json_fail(place, "out of memory");
    return "";
}

const char *wb_loader_keep_if_text(wb_level *level, const wb_json *owner, const char *key) {
    const char *text = json_string_value(json_object_get(owner->value, key));
    return text ? wb_loader_keep(level, owner, text) : NULL;
}

const char *wb_loader_properties(wb_level *level, const wb_json *owner) {
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(15);
    wb_json json = wb_json_member(owner, "properties");
    if (!wb_json_is_object(&json))
        return wb_no_properties;
    size_t size = json_dumpb(json.value, NULL, 0, flags) + 1;
    char *text = wb_loader_take(level, &json, &size, 1);
    if (!text)
        return wb_no_properties;
    json_dumpb(json.value, text, size - 1, flags);
    return text;
}
