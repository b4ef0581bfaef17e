/* Writing a task's files. */
#include "base/json_write.h"
#include "host/system/file.h"
#include "http/jobs/child/tasks.h"

bool wb_write_bytes(const char *path, wb_buffer *bytes, wb_error *error) {
    bool ok = wb_write_scratch_file(path, bytes->items, bytes->count, error);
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
