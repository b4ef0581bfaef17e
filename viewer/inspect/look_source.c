#include "viewer/inspect/look_source.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/json_edit.h"
#include "base/json_read.h"
#include "base/json_write.h"
#include "host/system/file.h"

/* As against a look that extends one. */
static bool is_plain_shader(const wb_look *look) {
    return look->shader_path && strcmp(look->shader_path, look->path) == 0;
}

wb_look_source wb_look_source_of(const wb_look *look) {
    wb_look_source source = {
        .name = wb_copy_text(look->path ? look->path : look->name),
        .is_file = look->path != NULL,
        .values = json_deep_copy(json_object_get(look->flat_json, "values")),
    };
    if (source.is_file)
        source.key = realpath(look->path, NULL);
    if (!source.key)
        source.key = wb_copy_text(source.name);
    if (source.is_file && !is_plain_shader(look))
        source.own = json_deep_copy(look->json);
    return source;
}

void wb_look_source_free(wb_look_source *source) {
    free(source->name);
    free(source->key);
    json_decref(source->own);
    json_decref(source->values);
    *source = (wb_look_source){0};
}

json_t *wb_source_value(const wb_look_source *source, const char *name) {
    json_t *entry = json_object_get(source->values, name);
    if (json_object_get(entry, "node"))
        return NULL;
    json_t *value = json_is_object(entry) ? json_object_get(entry, "value") : entry;
    return json_is_object(value) ? NULL : value;
}

/* `text` is `own` written out. A value that has a range there keeps it. */
static void write_changes(wb_buffer *text, const json_t *own, json_t *changes) {
    const char *name;
    json_t *value;
    json_object_foreach (changes, name, value) {
        bool has_record = json_is_object(json_object_get(json_object_get(own, "values"), name));
        const char *const keys[] = {"values", name, has_record ? "value" : NULL, NULL};
        wb_json_set_in_text(text, keys, value);
    }
}

static const char *base_name(const wb_look_source *source) {
    const char *slash = strrchr(source->name, '/');
    return slash ? slash + 1 : source->name;
}

char *wb_extension_text(const wb_look_source *source, json_t *changes) {
    json_t *json = wb_json_pack("{ss si so sO}", "format", WB_LOOK_FORMAT, "version", WB_LOOK_VERSION,
                                "extends", wb_json_clean_string(base_name(source)), "values", changes);
    wb_buffer text = {0};
    wb_json_write_tidy(json, &text);
    json_decref(json);
    return text.items;
}

char *wb_extension_name(const wb_look_source *source) {
    const char *name = base_name(source);
    size_t length =
        source->is_file && strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name);
    return wb_format("%.*s-tuned.json", (int)length, name);
}

/* A mistake is in what was typed on the page, and not in the file that its message starts with. */
static void drop_path(wb_error *error, const char *path) {
    size_t length = strlen(path);
    if (strncmp(error->message, path, length) != 0 || strncmp(error->message + length, ": ", 2) != 0)
        return;
    const char *rest = error->message + length + 2;
    memmove(error->message, rest, strlen(rest) + 1);
}

/* `path` may be NULL. */
static wb_look *look_from_text(const char *text, const char *path, wb_error *error) {
    json_t *json = wb_json_parse(text, strlen(text), error);
    wb_look *look = json ? wb_look_from_json(json, path, NULL, error) : NULL;
    json_decref(json);
    if (!look && path)
        drop_path(error, path);
    return look;
}

static wb_look *extended_look(const wb_look_source *source, json_t *changes, wb_error *error) {
    char *text = wb_extension_text(source, changes);
    char *name = wb_extension_name(source);
    char *path = source->is_file ? wb_path_beside(source->name, name) : NULL;
    wb_look *look = look_from_text(text, path, error);
    free(path);
    free(name);
    free(text);
    return look;
}

/* It goes by way of text, so that what is drawn is what would be saved. */
wb_look *wb_changed_look(const wb_look_source *source, json_t *changes, wb_error *error) {
    if (!source->own)
        return extended_look(source, changes, error);
    wb_buffer text = {0};
    wb_json_write_line(source->own, &text);
    write_changes(&text, source->own, changes);
    wb_look *look = look_from_text(text.items, source->name, error);
    WB_CLEAR(&text);
    return look;
}

/* A file is replaced by a rename, which its own permissions would not stop. */
static bool check_writable(const char *path, wb_error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return wb_fail_system(error, "%s: cannot save to it", path);
    bool may_anyone_write = (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) != 0;
    if (!may_anyone_write || access(path, W_OK) != 0)
        return wb_fail_as(error, WB_ERROR_CONFLICT, "%s: is read-only; download the changes instead", path);
    return true;
}

static bool check_unchanged(const wb_look_source *source, const wb_buffer *text, wb_error *error) {
    json_t *json = wb_json_parse(text->items, text->count, error);
    bool is_unchanged = json_equal(json, source->own);
    json_decref(json);
    if (!is_unchanged)
        return wb_fail_as(error, WB_ERROR_STALE,
                          "%s: has changed, and the change has not loaded; put right any mistake in it, and "
                          "save again",
                          source->name);
    return true;
}

bool wb_save_changes(const wb_look_source *source, json_t *changes, wb_error *error) {
    if (!source->own)
        return wb_fail_as(error, WB_ERROR_CONFLICT,
                          "%s: is not a look's own file; download the changes instead", source->name);
    wb_buffer text;
    if (!check_writable(source->name, error) || !wb_read_file(source->name, WB_MOST_LOOK_BYTES, &text, error))
        return false;
    bool ok = check_unchanged(source, &text, error);
    if (ok) {
        write_changes(&text, source->own, changes);
        ok = wb_write_file(source->name, text.items, text.count, error);
    }
    WB_CLEAR(&text);
    return ok;
}
