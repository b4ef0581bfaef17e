#include "http/respond.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/errors.h"
#include "http/conditions.h"

#define RETRY_AFTER_SECONDS "5"
enum { HEADER_VALUE_SIZE = 512 }; /* more than any that is made here */

void wb_add_header(const wb_exchange *exchange, const char *name, const char *format, ...) {
    assert(exchange->response);
    char value[HEADER_VALUE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    MHD_add_response_header(exchange->response, name, value);
}

static void set_response(wb_exchange *exchange, unsigned status, const char *type,
                         struct MHD_Response *response, size_t bytes) {
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    exchange->status = status;
    exchange->response = wb_must(response);
    exchange->response_bytes = bytes;
    if (type)
        MHD_add_response_header(response, "Content-Type", type);
}

bool wb_respond(wb_exchange *exchange, unsigned status, const char *type, const void *bytes, size_t count) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(count, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    set_response(exchange, status, type, response, count);
    return true;
}

bool wb_respond_no_content(wb_exchange *exchange) {
    return wb_respond(exchange, MHD_HTTP_NO_CONTENT, NULL, "", 0);
}

static void set_json_response(wb_exchange *exchange, unsigned status, const char *type, json_t *json) {
    wb_buffer text = {0};
    wb_json_write(json, &text);
    json_decref(json);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(text.count, text.items, MHD_RESPMEM_MUST_FREE);
    set_response(exchange, status, type, response, text.count);
}

bool wb_respond_json(wb_exchange *exchange, unsigned status, json_t *json) {
    if (!json)
        return false;
    set_json_response(exchange, status, "application/json", json);
    return true;
}

bool wb_respond_versioned(wb_exchange *exchange, unsigned status, json_t *json, const char *key) {
    long long version = json_integer_value(json_object_get(json, key));
    if (!wb_respond_json(exchange, status, json))
        return false;
    wb_add_header(exchange, "ETag", "\"%lld\"", version);
    return true;
}

bool wb_respond_page(wb_exchange *exchange, const char *name, json_t *rows, wb_page page, const char *key) {
    if (!rows)
        return false;
    assert(page.limit >= 2);
    size_t shown = (size_t)page.limit - 1;
    json_t *next = NULL;
    if (json_array_size(rows) > shown) {
        json_array_remove(rows, shown);
        next = json_object_get(json_array_get(rows, shown - 1), key);
    }
    return wb_respond_json(exchange, MHD_HTTP_OK, wb_json_pack("{so sO?}", name, rows, "next", next));
}

json_t *wb_problem_json(unsigned status, const char *detail) {
    return wb_json_pack("{ss ss si so}", "type", "about:blank", "title", MHD_get_reason_phrase_for(status),
                        "status", (int)status, "detail", wb_json_clean_string(detail));
}

void wb_respond_problem(wb_exchange *exchange, unsigned status, const char *detail) {
    set_json_response(exchange, status, "application/problem+json", wb_problem_json(status, detail));
    if (status == MHD_HTTP_UNAUTHORIZED)
        wb_add_header(exchange, "WWW-Authenticate", "Bearer");
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        wb_add_header(exchange, "Retry-After", RETRY_AFTER_SECONDS);
}

/* A fault of the machine names its paths, so its words go only to the log, and the client gets `detail`. */
static const struct {
    unsigned status;
    const char *detail;
} error_responses[] = {
    [WB_ERROR_INPUT] = {422, NULL},
    [WB_ERROR_USAGE] = {400, NULL},
    [WB_ERROR_NOT_FOUND] = {404, NULL},
    [WB_ERROR_LIMIT] = {413, NULL},
    [WB_ERROR_FULL] = {507, "the server's disk is full, so nothing was saved; deleting still works"},
    [WB_ERROR_CONFLICT] = {409, NULL},
    [WB_ERROR_STALE] = {412, NULL},
    [WB_ERROR_BUSY] = {503, NULL},
    [WB_ERROR_AWAY] = {503, "the server cannot reach its store; try again"},
    [WB_ERROR_CANCELLED] = {503, NULL},
    [WB_ERROR_SYSTEM] = {500, "the server met a fault, which its log describes"},
};

void wb_respond_error(wb_exchange *exchange) {
    const wb_error *error = &exchange->error;
    assert(error->kind < WB_COUNT(error_responses));
    const char *detail = error_responses[error->kind].detail;
    if (detail)
        wb_log("fault: %s", error->message);
    wb_respond_problem(exchange, error_responses[error->kind].status, detail ? detail : error->message);
}

/* Both ends are included. */
typedef struct {
    long long first;
    long long last;
} byte_range;

enum { NO_NUMBER = -1 };

/* Moves `text` past the digits. */
static long long read_number(const char **text) {
    if (!isdigit((unsigned char)**text))
        return NO_NUMBER;
    char *end;
    long long number = strtoll(*text, &end, 10);
    *text = end;
    return number;
}

/* Reads "bytes=5-9", "bytes=5-" or, for the last 9 bytes, "bytes=-9". Anything else, such as several ranges,
 * is answered with the whole. */
static bool parse_range(const char *header, long long size, byte_range *range) {
    if (!header || strncmp(header, "bytes=", strlen("bytes=")) != 0)
        return false;
    const char *text = header + strlen("bytes=");
    long long from = read_number(&text);
    if (*text != '-')
        return false;
    text++;
    long long to = read_number(&text);
    if (*text != '\0')
        return false;
    if (from == NO_NUMBER && to != NO_NUMBER)
        *range = (byte_range){WB_MAX(size - to, 0), size - 1};
    else if (from != NO_NUMBER && to == NO_NUMBER)
        *range = (byte_range){from, size - 1};
    else if (from != NO_NUMBER && to >= from)
        *range = (byte_range){from, WB_MIN(to, size - 1)};
    else
        return false;
    return true;
}

/* Returns the status that the request's conditions ask for, and narrows `range` for a partial one. */
static unsigned apply_conditions(const wb_exchange *exchange, const char *blob, long long size,
                                 byte_range *range) {
    if (wb_client_has(exchange, blob))
        return MHD_HTTP_NOT_MODIFIED;
    if (!wb_range_applies(exchange, blob) || !parse_range(wb_header(exchange, "Range"), size, range))
        return MHD_HTTP_OK;
    return range->first < size ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_RANGE_NOT_SATISFIABLE;
}

static void add_blob_headers(const wb_exchange *exchange, const char *blob) {
    wb_add_header(exchange, "ETag", "\"%s\"", blob);
    wb_add_header(exchange, "Accept-Ranges", "bytes");
}

/* Godot waits for as many bytes as a 304 gives for its length. An older libmicrohttpd cannot leave that out,
 * and gives 0. */
static void respond_not_modified(wb_exchange *exchange, const char *blob) {
    wb_respond(exchange, MHD_HTTP_NOT_MODIFIED, NULL, "", 0);
#if MHD_VERSION >= 0x01000000
    MHD_set_response_options(exchange->response, MHD_RF_HEAD_ONLY_RESPONSE, MHD_RO_END);
#endif
    add_blob_headers(exchange, blob);
}

void wb_respond_timeline(wb_exchange *exchange, wb_cached_timeline *timeline) {
    if (wb_client_has(exchange, timeline->blob)) {
        respond_not_modified(exchange, timeline->blob);
        return;
    }
    timeline->users++;
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback(
        timeline->size, timeline->bytes, wb_release_timeline_bytes);
    set_response(exchange, MHD_HTTP_OK, "application/json", response, timeline->size);
    add_blob_headers(exchange, timeline->blob);
}

bool wb_respond_file(wb_exchange *exchange, int descriptor, const char *type, const char *blob) {
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return wb_fail_system(&exchange->error, "a stored file cannot be read");
    long long size = file.st_size;
    byte_range range = {0, size - 1};
    unsigned status = MHD_HTTP_OK;
    if (blob)
        status = apply_conditions(exchange, blob, size, &range);
    if (status == MHD_HTTP_RANGE_NOT_SATISFIABLE) {
        close(descriptor);
        wb_respond_problem(exchange, status, "the range starts past the end");
        wb_add_header(exchange, "Content-Range", "bytes */%lld", size);
        return true;
    }
    if (status == MHD_HTTP_NOT_MODIFIED) {
        close(descriptor);
        respond_not_modified(exchange, blob);
        return true;
    }
    size_t count = (size_t)(range.last - range.first + 1);
    struct MHD_Response *response =
        MHD_create_response_from_fd_at_offset64(count, descriptor, (uint64_t)range.first);
    set_response(exchange, status, type, response, count);
    if (status == MHD_HTTP_PARTIAL_CONTENT)
        wb_add_header(exchange, "Content-Range", "bytes %lld-%lld/%lld", range.first, range.last, size);
    if (blob)
        add_blob_headers(exchange, blob);
    return true;
}

bool wb_respond_blob(wb_exchange *exchange, const char *blob, const char *type) {
    int descriptor = wb_store_open_blob(exchange->service->store, blob, &exchange->error);
    if (descriptor < 0)
        return false;
    return wb_respond_file(exchange, descriptor, type, blob);
}
