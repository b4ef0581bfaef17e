#include "viewer/look/slips.h"

#include "base/text.h"

const char *wb_nearest_key(json_t *object, const char *lacking) {
    WB_LIST(const char *) keys = {0};
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        WB_PUSH(&keys, key);
    WB_PUSH(&keys, NULL);
    const char *nearest = wb_nearest_word(lacking, keys.items);
    WB_CLEAR(&keys);
    return nearest;
}

static const char *nearest_output(const wb_given_name *outputs, const char *name) {
    WB_LIST(const char *) names = {0};
    for (const wb_given_name *output = outputs; output->name; output++)
        WB_PUSH(&names, output->name);
    WB_PUSH(&names, NULL);
    const char *nearest = wb_nearest_word(name, names.items);
    WB_CLEAR(&names);
    return nearest;
}

void wb_refuse_misspelt_output(const wb_definition *definition, const wb_given_name *outputs,
                               const wb_json *place) {
    const char *nearest = definition->is_used ? NULL : nearest_output(outputs, definition->name);
    if (nearest && strcmp(nearest, definition->name) != 0)
        wb_json_fail(place, "\"%.60s\" is never used; did you mean \"%s\"?", definition->name, nearest);
}
