#include "http/upload.h"

#include <assert.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/system/file.h"
#include "host/system/hasher.h"
#include "http/jobs/task.h"

/* The client waits for the probe, and a file that it cannot judge in time is left to the job. */
#define PROBE_CPU_SECONDS 3.0

enum {
    MOST_UPLOADS = 64,             /* at once; each may fill --max-bytes of the disk */
    FORM_BUFFER_BYTES = 1 << 16,   /* for libmicrohttpd's multipart parser */
    FORM_OVERHEAD_BYTES = 1 << 16, /* allowed for a form's boundaries, headers and other fields */
    FILE_NAME_SIZE = 200,
};

struct wb_upload {
    wb_task probe; /* its folder holds the file */
    char *path;
    char name[FILE_NAME_SIZE];
    int file;
    long long file_bytes;
    long long form_bytes; /* of the whole body, if that is a form */
    wb_hasher hasher;
    struct MHD_PostProcessor *form;
    bool form_failed; /* and the exchange's error says why */
};

static bool fail_as_too_large(wb_exchange *exchange) {
    return wb_fail_as(&exchange->error, WB_ERROR_LIMIT,
                      "the audio file is larger than the limit of %lld bytes",
                      exchange->service->options.most_bytes);
}

/* Some clients send a whole path, with either kind of slash. */
static void set_name(wb_upload *upload, const char *path) {
    const char *name = path;
    for (size_t i = 0; path[i]; i++)
        if (path[i] == '/' || path[i] == '\\')
            name = path + i + 1;
    wb_clean_text(upload->name, sizeof upload->name, name, strlen(name));
}

static bool append_to_file(wb_exchange *exchange, const char *bytes, size_t count) {
    wb_upload *upload = exchange->upload;
    wb_hash_add(&upload->hasher, bytes, count);
    upload->file_bytes += (long long)count;
    if (upload->file_bytes > exchange->service->options.most_bytes)
        return fail_as_too_large(exchange);
    if (!wb_write_all(upload->file, bytes, count))
        return wb_fail_system(&exchange->error, "%s: cannot write it", upload->path);
    return true;
}

static bool append_from_form(wb_exchange *exchange, const char *bytes, uint64_t offset, size_t count) {
    /* A second file starts again from 0. */
    if ((long long)offset != exchange->upload->file_bytes)
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "send one file in each request");
    return append_to_file(exchange, bytes, count);
}

static enum MHD_Result take_form_field(void *context, enum MHD_ValueKind kind, const char *key,
                                       const char *filename, const char *type, const char *encoding,
                                       const char *bytes, uint64_t offset, size_t count) {
    (void)kind;
    (void)type;
    (void)encoding;
    wb_exchange *exchange = context;
    wb_upload *upload = exchange->upload;
    if (!key || strcmp(key, "file") != 0)
        return MHD_YES;
    if (filename && !*upload->name)
        set_name(upload, filename);
    upload->form_failed = !append_from_form(exchange, bytes, offset, count);
    return upload->form_failed ? MHD_NO : MHD_YES;
}

static bool check_declared_size(wb_exchange *exchange, bool is_form) {
    const char *content_length = wb_header(exchange, "Content-Length");
    long long most_bytes = exchange->service->options.most_bytes + (is_form ? FORM_OVERHEAD_BYTES : 0);
    if (content_length && strtod(content_length, NULL) > (double)most_bytes)
        return fail_as_too_large(exchange);
    return true;
}

bool wb_upload_begin(wb_exchange *exchange) {
    assert(!exchange->upload);
    wb_service *service = exchange->service;
    wb_upload *upload = WB_NEW(wb_upload, 1);
    exchange->upload = upload;
    upload->file = -1;
    const char *name = wb_query_value(exchange, "name");
    set_name(upload, name ? name : "");
    wb_hash_begin(&upload->hasher);
    int other_uploads = atomic_fetch_add(&service->open_uploads, 1);
    if (other_uploads >= MOST_UPLOADS)
        return wb_fail_as(&exchange->error, WB_ERROR_BUSY,
                          "the limit of %d uploads at once is reached; try again", MOST_UPLOADS);
    bool is_form = wb_header_after(exchange, "Content-Type", "multipart/form-data") != NULL;
    if (!check_declared_size(exchange, is_form))
        return false;
    if (is_form)
        upload->form =
            MHD_create_post_processor(exchange->connection, FORM_BUFFER_BYTES, take_form_field, exchange);
    if (!wb_task_begin(&upload->probe, service->store, &exchange->error))
        return false;
    upload->path = wb_task_input_path(&upload->probe, "source");
    upload->file = open(upload->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (upload->file < 0)
        return wb_fail_system(&exchange->error, "%s: cannot create it", upload->path);
    return true;
}

bool wb_upload_add(wb_exchange *exchange, const char *bytes, size_t count) {
    wb_upload *upload = exchange->upload;
    if (!upload->form)
        return append_to_file(exchange, bytes, count);
    upload->form_bytes += (long long)count;
    if (upload->form_bytes > exchange->service->options.most_bytes + FORM_OVERHEAD_BYTES)
        return fail_as_too_large(exchange);
    if (MHD_post_process(upload->form, bytes, count) == MHD_YES)
        return true;
    if (upload->form_failed)
        return false;
    return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "the multipart body is malformed");
}

/* Whatever else is wrong with the file, or with the probe itself, is left for the job to find. */
static bool check_audio_limits(wb_exchange *exchange, const char *name) {
    json_t *arguments =
        wb_json_pack("{ss ss sf sf}", "kind", "probe", "name", name, "most_seconds",
                     exchange->service->options.most_seconds, "cpu_seconds", PROBE_CPU_SECONDS);
    wb_error ignored;
    json_t *answer = wb_task_run(&exchange->upload->probe, arguments, &ignored);
    const char *refusal = json_string_value(json_object_get(answer, "refusal"));
    bool is_refused = refusal != NULL;
    if (is_refused)
        wb_error_set(&exchange->error, WB_ERROR_LIMIT, "%s", refusal);
    json_decref(answer);
    return !is_refused;
}

/* Returns whether the form, if there is one, came to its proper end. */
static bool close_form(wb_upload *upload) {
    if (!upload->form)
        return true;
    bool is_whole = MHD_destroy_post_processor(upload->form) == MHD_YES;
    upload->form = NULL;
    return is_whole;
}

bool wb_upload_finish(wb_exchange *exchange, char id[WB_HASH_SIZE], bool *queued) {
    wb_service *service = exchange->service;
    wb_upload *upload = exchange->upload;
    if (!close_form(upload))
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "the multipart body is cut short");
    if (upload->file_bytes == 0)
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE,
                          "there is no audio; send the file as the body, or as the multipart field \"file\"");
    wb_hash_end(&upload->hasher, id);
    const char *name = *upload->name ? upload->name : "Untitled";
    if (!check_audio_limits(exchange, name))
        return false;
    return wb_store_add_track(service->store, upload->path, id, name, service->options.most_queued, queued,
                              &exchange->error);
}

void wb_upload_end(wb_exchange *exchange) {
    wb_upload *upload = exchange->upload;
    if (!upload)
        return;
    close_form(upload);
    if (upload->file >= 0)
        close(upload->file);
    wb_task_end(&upload->probe);
    free(upload->path);
    free(upload);
    exchange->upload = NULL;
    exchange->service->open_uploads--;
}
