#include "viewer/look/merge.h"

#include "viewer/look/slips.h"

static void list_suspects(json_t *inherited, json_t *values, wb_suspect_values *suspects) {
    const char *name;
    json_t *value;
    json_object_foreach (values, name, value) {
        const char *nearest = json_object_get(inherited, name) ? NULL : wb_nearest_key(inherited, name);
        if (nearest)
            WB_PUSH(suspects, (wb_suspect_value){wb_copy_text(name), wb_copy_text(nearest)});
    }
}

/* To remove what is not there does no harm, unless something else was meant. */
static void remove_member(json_t *target, const wb_json *member) {
    if (json_object_del(target, member->key) == 0)
        return;
    const char *nearest = wb_nearest_key(target, member->key);
    if (nearest)
        wb_json_fail(member, "there is none to remove; did you mean \"%.60s\"?", nearest);
}

/* Half of one material with half of another would be neither. */
static bool is_replaced_whole(const char *parent_key, const char *key, const json_t *value) {
    bool is_material = strcmp(parent_key, "materials") == 0 || strcmp(key, "material") == 0 ||
                       (parent_key[0] == '\0' && strcmp(key, "sky") == 0);
    return is_material || json_object_get(value, "node") || json_object_get(value, "kind");
}

static void merge(json_t *target, const wb_json *patch) {
    const char *parent_key = patch->key ? patch->key : "";
    const char *key;
    json_t *value;
    json_object_foreach (patch->value, key, value) {
        wb_json member = wb_json_member(patch, key);
        json_t *old = json_object_get(target, key);
        bool sets_control = strcmp(parent_key, "values") == 0 && json_object_get(old, "value");
        if (json_is_null(value))
            remove_member(target, &member);
        else if (json_is_object(value) && json_is_object(old) && !json_object_get(old, "node") &&
                 !is_replaced_whole(parent_key, key, value))
            merge(old, &member);
        else if (sets_control)
            json_object_set_new(old, "value", json_deep_copy(value));
        else
            json_object_set_new(target, key, json_deep_copy(value));
    }
}

bool wb_merge_look(json_t *target, json_t *patch, wb_suspect_values *suspects, wb_error *error) {
    list_suspects(json_object_get(target, "values"), json_object_get(patch, "values"), suspects);
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(patch, &reader);
    merge(target, &root);
    return !reader.failed;
}

static bool is_used(const wb_look *look, const wb_named_setting *value) {
    return value->is_used || (look->shader && strstr(look->shader, value->name));
}

bool wb_check_suspect_values(const wb_look *look, const wb_suspect_values *suspects, wb_error *error) {
    WB_EACH (suspect, suspects)
        WB_EACH (value, &look->values)
            if (strcmp(value->name, suspect->name) == 0 && !is_used(look, value))
                return wb_fail(error, "values: \"%.60s\" is never used; did you mean \"%.60s\"?",
                               suspect->name, suspect->inherited_name);
    return true;
}

void wb_free_suspect_values(wb_suspect_values *suspects) {
    WB_EACH (suspect, suspects) {
        free(suspect->name);
        free(suspect->inherited_name);
    }
    WB_CLEAR(suspects);
}
