#include "generator/recipe/lookup.h"

#include "base/text.h"

int wb_read_name(const wb_json *place, const char *name, const char *const *names, const char *noun) {
    int index = wb_name_index(name, names);
    if (index >= 0)
        return index;
    if (place->reader->failed)
        return 0;
    if (names[0])
        wb_json_fail(place, "there is no %s \"%.60s\"%s", noun, name, wb_hint_for(name, names).text);
    else
        wb_json_fail(place, "there is no %s \"%.60s\"; define it, or extend a built-in recipe", noun, name);
    return 0;
}

void wb_check_keys(const wb_json *object, const char *const *keys) {
    if (!wb_json_is_object(object))
        return;
    const char *key;
    json_t *value;
    json_object_foreach (object->value, key, value) {
        if (!strcmp(key, WB_NOTE_KEY) || wb_word_index(key, keys) >= 0)
            continue;
        wb_json_fail(object, "unknown key \"%.60s\"%s", key, wb_hint_for(key, keys).text);
        return;
    }
}

size_t wb_one_or_list_count(const wb_json *json) {
    if (json_is_array(json->value))
        return json_array_size(json->value);
    return json->value ? 1 : 0;
}

wb_json wb_one_or_list_item(const wb_json *json, size_t index) {
    return json_is_array(json->value) ? wb_json_item(json, index) : *json;
}

wb_json wb_named_item(const wb_json *list, size_t index) {
    wb_json item = wb_json_item(list, index);
    item.key = json_string_value(json_object_get(item.value, "name"));
    return item;
}

const char *const *wb_read_texts(const wb_json *owner, const char *key, wb_arena *arena) {
    wb_json json = wb_json_member(owner, key);
    if (!json.value)
        return NULL;
    size_t count = wb_one_or_list_count(&json);
    const char **texts = WB_TAKE(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        texts[i] = json_string_value(wb_one_or_list_item(&json, i).value);
    return texts;
}
