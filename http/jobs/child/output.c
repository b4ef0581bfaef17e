/* Writing a task's files. */
#include <stdio.h>

#include "base/json_write.h"
#include "host/system/errors.h"
#include "http/jobs/child/tasks.h"

static bool write_file(const char *path, const wb_buffer *bytes, wb_error *error) {
    FILE *file = fopen(path, "wbe");
    if (!file)
        return wb_fail_system(error, "%s: cannot write it", path);
    bool written = fwrite(bytes->items, 1, bytes->count, file) == bytes->count;
    bool closed = fclose(file) == 0;
    if (!written || !closed)
        return wb_fail_system(error, "%s: cannot write it", path);
    return true;
}

bool wb_write_bytes(const char *path, wb_buffer *bytes, wb_error *error) {
    bool ok = write_file(path, bytes, error);
    WB_CLEAR(bytes);
    return ok;
}

bool wb_write_output(const char *name, wb_buffer *bytes, wb_error *error) {
    char *path = wb_format("out/%s", name);
    bool ok = wb_write_bytes(path, bytes, error);
    free(path);
    return ok;
}

bool wb_write_json_output(const char *name, json_t *json, wb_error *error) {
    wb_buffer text = {0};
    wb_json_write(json, &text);
    json_decref(json);
    return wb_write_output(name, &text, error);
}
