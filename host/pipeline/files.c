/* Reads tracks, saved analyses and levels from files, and writes JSON to them. */
#include <stdio.h>
#include <sys/stat.h>

#include "base/json_write.h"
#include "host/pipeline/pipeline.h"
#include "host/system/file.h"

/* Several times what a level at every limit needs. */
#define MOST_JSON_BYTES ((size_t)512 << 20U)

#define BYTE_ORDER_MARKS "\xef\xbb\xbf\xff\xfe"
#define JSON_SPACE " \t\r\n"

json_t *wb_read_json_file(const char *path, wb_error *error) {
    wb_buffer text = {0};
    if (!wb_read_file(path, MOST_JSON_BYTES, &text, error))
        return NULL;
    json_t *json = wb_json_parse(text.items, text.count, error);
    free(text.items);
    if (!json)
        wb_error_add_context(error, "%s", path);
    return json;
}

bool wb_write_json_file(const char *path, const json_t *object, wb_error *error) {
    wb_buffer text = {0};
    wb_json_write(object, &text);
    bool ok = wb_write_file(path, text.items, text.count, error);
    WB_CLEAR(&text);
    return ok;
}

wb_level *wb_read_level_file(const char *path, wb_error *error) {
    json_t *json = wb_read_json_file(path, error);
    if (!json)
        return NULL;
    wb_level *level = wb_level_from_json(json, error);
    json_decref(json);
    if (!level)
        wb_error_add_context(error, "%s", path);
    return level;
}

bool wb_starts_as_json(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char head[64];
    size_t length = fread(head, 1, sizeof head - 1, file);
    fclose(file);
    /* UTF-16 is taken for JSON too, so that the parser can say what is wrong with it. */
    size_t kept = 0;
    bool is_wide = wb_is_wide_text(head, length);
    for (size_t i = 0; i < length; i++)
        if (head[i] || !is_wide) {
            head[kept] = head[i];
            kept++;
        }
    head[kept] = '\0';
    const char *first = head + strspn(head, BYTE_ORDER_MARKS JSON_SPACE);
    if (*first != '{')
        return false;
    const char *second = first + 1 + strspn(first + 1, JSON_SPACE);
    return *second == '"';
}

bool wb_load_track(const char *path, const wb_request *request, wb_loaded_track *track, wb_error *error) {
    *track = (wb_loaded_track){.path = path};
    if (!wb_starts_as_json(path))
        return wb_listen(path, &request->listening, &track->features, error);
    track->saved = wb_read_json_file(path, error);
    return track->saved != NULL;
}
