#include "http/upload.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/system/file.h"
#include "http/work/task.h"

#define PROBE_CPU_SECONDS 3.0

enum { MOST_UPLOADS = 64, FORM_BUFFER = 1 << 16, FORM_OVERHEAD = 1 << 16 };

struct wb_upload {
    wb_task probe; /* its folder holds the file */
    char *path, name[200];
    int file;
    long long bytes, received; /* of the file, and of the body */
    wb_hasher hasher;
    struct MHD_PostProcessor *form;
    bool failed;
};

static bool refuse_size(wb_exchange *exchange) {
    return wb_fail_as(&exchange->error, WB_ERROR_LIMIT,
                      "the audio file is larger than the limit of %lld bytes",
                      exchange->service->options.most_bytes);
}

static void set_name(wb_upload *upload, const char *name) {
    for (const char *at = name; *at; at++)
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    wb_clean_text(upload->name, sizeof upload->name, name, strlen(name));
}

static bool write_bytes(wb_exchange *exchange, const char *bytes, size_t count) {
    wb_upload *upload = exchange->upload;
    wb_hash_add(&upload->hasher, bytes, count);
    if ((upload->bytes += (long long)count) > exchange->service->options.most_bytes)
        return refuse_size(exchange);
    return wb_write_all(upload->file, bytes, count) ||
           wb_fail_system(&exchange->error, "%s: cannot write it", upload->path);
}

static enum MHD_Result take_field(void *context, enum MHD_ValueKind kind, const char *key,
                                  const char *filename, const char *type, const char *encoding,
                                  const char *bytes, uint64_t offset, size_t count) {
    (void)kind, (void)type, (void)encoding;
    wb_exchange *exchange = context;
    wb_upload *upload = exchange->upload;
    if (!key || strcmp(key, "file") != 0)
        return MHD_YES;
    if (filename && !*upload->name)
        set_name(upload, filename);
    upload->failed = !((long long)offset == upload->bytes
                           ? write_bytes(exchange, bytes, count)
                           : wb_fail_as(&exchange->error, WB_ERROR_USAGE, "send one file in each request"));
    return upload->failed ? MHD_NO : MHD_YES;
}

bool wb_upload_begin(wb_exchange *exchange) {
    wb_service *service = exchange->service;
    wb_upload *upload = exchange->upload = WB_NEW(wb_upload, 1);
    const char *type = wb_header(exchange, "Content-Type"), *length = wb_header(exchange, "Content-Length"),
               *name = wb_query_value(exchange, "name");
    bool multipart = type && !strncasecmp(type, "multipart/form-data", 19);
    upload->file = -1;
    set_name(upload, name ? name : "");
    wb_hash_begin(&upload->hasher);
    if (++service->uploads > MOST_UPLOADS)
        return wb_fail_as(&exchange->error, WB_ERROR_BUSY,
                          "the limit of %d uploads at once is reached; try again", MOST_UPLOADS);
    if (length &&
        strtod(length, NULL) > (double)service->options.most_bytes + (multipart ? FORM_OVERHEAD : 0))
        return refuse_size(exchange);
    upload->form =
        multipart ? MHD_create_post_processor(exchange->connection, FORM_BUFFER, take_field, exchange) : NULL;
    if (!wb_task_begin(&upload->probe, service->store, &exchange->error))
        return false;
    upload->path = wb_format("%s/in/source", upload->probe.folder);
    upload->file = open(upload->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return upload->file >= 0 || wb_fail_system(&exchange->error, "%s: cannot create it", upload->path);
}

bool wb_upload_add(wb_exchange *exchange, const char *bytes, size_t count) {
    wb_upload *upload = exchange->upload;
    if (!upload->form)
        return write_bytes(exchange, bytes, count);
    if ((upload->received += (long long)count) > exchange->service->options.most_bytes + FORM_OVERHEAD)
        return refuse_size(exchange);
    return MHD_post_process(upload->form, bytes, count) == MHD_YES ||
           (!upload->failed &&
            wb_fail_as(&exchange->error, WB_ERROR_USAGE, "the multipart body is malformed"));
}

/* Whatever else is wrong with the file, or with the probe itself, is left for the job to find. */
static bool is_within_limits(wb_exchange *exchange, const char *name) {
    json_t *answer =
        wb_task_run(&exchange->upload->probe,
                    wb_json_pack("{ss ss sf sf}", "kind", "probe", "name", name, "most_seconds",
                                 exchange->service->options.most_seconds, "cpu_seconds", PROBE_CPU_SECONDS),
                    &(wb_error){0});
    const char *refusal = json_string_value(json_object_get(answer, "refusal"));
    bool ok = !refusal || wb_fail_as(&exchange->error, WB_ERROR_LIMIT, "%s", refusal);
    json_decref(answer);
    return ok;
}

bool wb_upload_finish(wb_exchange *exchange, char id[WB_HASH_SIZE], bool *queued) {
    wb_service *service = exchange->service;
    wb_upload *upload = exchange->upload;
    bool whole = !upload->form || MHD_destroy_post_processor(upload->form) == MHD_YES;
    upload->form = NULL;
    if (!whole || !upload->bytes)
        return wb_fail_as(
            &exchange->error, WB_ERROR_USAGE,
            whole ? "there is no audio; send the file as the body, or as the multipart field \"file\""
                  : "the multipart body is cut short");
    wb_hash_end(&upload->hasher, id);
    const char *name = *upload->name ? upload->name : "Untitled";
    return is_within_limits(exchange, name) &&
           wb_store_add_track(service->store, upload->path, id, name, service->options.most_queued, queued,
                              &exchange->error);
}

void wb_upload_end(wb_exchange *exchange) {
    wb_upload *upload = exchange->upload;
    if (!upload)
        return;
    if (upload->form)
        MHD_destroy_post_processor(upload->form);
    if (upload->file >= 0)
        close(upload->file);
    wb_task_end(&upload->probe);
    free(upload->path);
    free(upload);
    exchange->upload = NULL;
    exchange->service->uploads--;
}
